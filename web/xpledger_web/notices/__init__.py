"""Chat notices: a follower of the campaign that posts to one webhook."""
