"""How things look: shapes, boards, buttons, text and charts. It is told what to draw."""
