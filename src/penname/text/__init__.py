"""What is known about text before any style is: words, sentences, names, language, the plain voice."""
