"""The preference ranker of Cummins, Zhang and Briscoe (2016)."""
