"""What everything stands on: errors, limits, options, units, files and kernels."""
