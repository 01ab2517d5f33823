"""Run and analyse experiments on whether people rely on AI appropriately."""
