"""SRT and WebVTT: from lines to cues, from cues to sentences, and back."""
