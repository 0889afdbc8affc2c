"""The recipe of the shipped tone model."""
