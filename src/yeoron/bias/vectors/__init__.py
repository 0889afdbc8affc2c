"""Word vectors: reading and writing them, and taking a bias out."""
