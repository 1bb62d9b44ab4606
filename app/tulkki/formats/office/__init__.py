"""Word, PowerPoint and Excel files. They share one reader of runs, and the code for drawings,
charts and SmartArt."""
