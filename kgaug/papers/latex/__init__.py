"""LaTeX to tables and prose. Nothing is executed, and no file outside the paper is read."""
