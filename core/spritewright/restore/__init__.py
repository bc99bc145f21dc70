"""`depixelize` and `dealias`: from pixel art back to a smooth picture, and repairing it."""
