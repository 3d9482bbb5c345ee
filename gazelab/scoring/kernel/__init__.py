"""The string-kernel scorer, after Cozma, Butnaru and Ionescu (2018)."""
