"""The pages from which organisers follow and steer a jury or a pairwise poll."""
