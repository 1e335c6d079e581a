"""Arrow schemas, record types and key codecs that packages exchange."""
