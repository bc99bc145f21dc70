"""Line art of any illustrations, and figures in two poses, for MDSG and MDTN."""
