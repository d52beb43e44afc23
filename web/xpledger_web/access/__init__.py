"""Who someone is (`credentials`), what they may call (`roles`), and the way there (`gate`)."""
