"""Retrains the Q-learner's stored stages: python build/checkpoints.py [FILE]"""

from generated.checkpoints import main

if __name__ == "__main__":
    main()
