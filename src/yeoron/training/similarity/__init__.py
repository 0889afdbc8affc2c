"""The recipe of the similarity that confirms reworded copies. Rerun it when the encoder changes."""
