"""Who someone is (`credentials`), and their way to the campaign (`gate`)."""
