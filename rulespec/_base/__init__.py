"""What knows no system: errors, files, rulebooks, spreadsheets and tiles."""
