"""What a player may see and do. The web app and any bot go through `PlayerView`."""
