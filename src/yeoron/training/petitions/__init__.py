"""The recipe of the shipped weights for Korean petitions."""
