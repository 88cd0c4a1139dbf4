"""What prose says about itself: its quotations, citations, bibliography and declarations."""
