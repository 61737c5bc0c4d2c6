"""The study of Huber & Carenini (2022), for any encoders and treebanks."""
