"""Reads eye trackers' exports, videos and manifests."""
