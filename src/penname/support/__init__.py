"""What any program needs: files, the terminal, HTML reports, and options that are declared once."""
