"""The pretrained models: which they are, how to get them and how to run them."""
