"""Review sheets and stored corrections."""
