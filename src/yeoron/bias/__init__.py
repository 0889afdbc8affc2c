"""Measures and removes bias."""
