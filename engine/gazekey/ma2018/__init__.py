"""The method of Ma et al., "Integrating Gaze Tracking and Head-Motion Prediction" (Sensors, 2018)."""
