"""Git, read by object from bare, blobless caches."""
