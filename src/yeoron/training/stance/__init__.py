"""The recipe of the shipped stance model."""
