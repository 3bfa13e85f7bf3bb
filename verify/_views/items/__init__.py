"""What an editor reads about each result, worded once for terminal, page and `questions.md`."""
