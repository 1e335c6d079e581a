"""Where runs keep their data: file systems, and stages named by what made them."""
