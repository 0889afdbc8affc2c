"""What is said: terms, themes, quotes and copy campaigns."""
