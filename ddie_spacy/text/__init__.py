"""Rules over plain strings: words, word pieces, sentence ends and lists."""
