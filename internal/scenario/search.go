package scenario

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seqtest/seqtest/suite"
)

// Search returns the sequences that have a word of query, the best first. An
// exact name leads; then more words count, and then where they are found.
func Search(seqs []*suite.Sequence, query string) []*suite.Sequence {
	scores := map[*suite.Sequence]int{}
	var found []*suite.Sequence
	for _, seq := range seqs {
		if scores[seq] = score(seq, query); scores[seq] > 0 {
			found = append(found, seq)
		}
	}
	slices.SortStableFunc(found, func(a, b *suite.Sequence) int { return scores[b] - scores[a] })
	return found
}

func score(seq *suite.Sequence, query string) (total int) {
	if strings.EqualFold(seq.Name, strings.TrimSpace(query)) {
		return 1 << 30
	}
	var intents []string
	for _, s := range AgentSteps(seq) {
		intents = append(intents, s.Params.Get("intent").Str())
	}
	fields := [][]string{words(intents...), words(seq.Description), words(seq.Tags...), words(seq.Name)} // the weakest first
	for _, word := range words(query) {
		points := 0
		for i, field := range fields {
			if slices.Contains(field, word) {
				points += 2 << i
			} else if len(word) >= 3 && slices.ContainsFunc(field, func(w string) bool { return strings.HasPrefix(w, word) }) {
				points += 1 << i
			}
		}
		if points > 0 {
			total += 100 + points
		}
	}
	return total
}

func words(texts ...string) []string {
	all := strings.FieldsFunc(strings.ToLower(strings.Join(texts, " ")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(all)
	return slices.Compact(all)
}
