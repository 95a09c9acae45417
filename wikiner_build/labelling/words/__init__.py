"""What is known of each token: its spelling, its case across the wiki, its role."""
