package datasets

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
)

// tokensPerSentence is a rough mean, for estimates.
const tokensPerSentence = 12

func stsTasks() []entry {
	benchmark := pairLayout{separator: "\t", score: 4, first: 5, second: 6}
	sick := pairLayout{separator: "\t", header: true, first: 1, second: 2, score: 3}
	benchmarkTest := sentencePairs("stsbenchmark/test", "STS Benchmark, test set", "Cer et al. 2017", mixedTerms, 1379)
	benchmarkTest.MTEB = "STSBenchmark"
	allOfSICK := sentencePairs("sick-r", "SICK relatedness, all pairs, as in MTEB", "Marelli et al. 2014", "CC BY-NC-SA 3.0", 9927)
	allOfSICK.MTEB = "SICK-R"
	return []entry{
		semEval(12, "MSRpar", 750), semEval(12, "MSRvid", 750), semEval(12, "SMTeuroparl", 459),
		semEval(12, "surprise.OnWN", 750), semEval(12, "surprise.SMTnews", 399),
		semEval(13, "FNWN", 189), semEval(13, "OnWN", 561), semEval(13, "headlines", 750),
		semEval(14, "OnWN", 750), semEval(14, "deft-forum", 450), semEval(14, "deft-news", 300),
		semEval(14, "headlines", 750), semEval(14, "images", 750), semEval(14, "tweet-news", 750),
		semEval(15, "answers-forums", 375), semEval(15, "answers-students", 750), semEval(15, "belief", 375),
		semEval(15, "headlines", 750), semEval(15, "images", 750),
		semEval(16, "answer-answer", 254), semEval(16, "headlines", 249), semEval(16, "plagiarism", 230),
		semEval(16, "postediting", 244), semEval(16, "question-question", 209),
		pairFile(benchmarkTest, "stsbenchmark/sts-test.csv", benchmark),
		// Outside the group, so that the group's score is the one that papers report.
		pairFile(sentencePairs("stsbenchmark-dev", "STS Benchmark, development set", "Cer et al. 2017", mixedTerms, 1500),
			"stsbenchmark/sts-dev.csv", benchmark),
		pairFile(sentencePairs("sick/test", "SICK relatedness, test set", "Marelli et al. 2014", "CC BY-NC-SA 3.0", 4927),
			"sick/SICK_test_annotated.txt", sick),
		pairFile(allOfSICK, "sick/SICK_train.txt", sick, "sick/SICK_trial.txt", "sick/SICK_test_annotated.txt"),
	}
}

const mixedTerms = "vary by source, and some are non-commercial; see the makers' notices"

func sentencePairs(name, summary, credit, terms string, pairs int) Item {
	return Item{
		Name: name, Kind: Pairs, Summary: summary, Credit: credit, Terms: terms,
		Texts: 2 * pairs, Tokens: 2 * tokensPerSentence * int64(pairs),
	}
}

// semEval is one subtask of a year's SemEval task. Its scores are in a file of
// their own, where a blank line marks a pair that was not scored.
func semEval(year int, subtask string, pairs int) entry {
	input := fmt.Sprintf("sts%d/STS.input.%s.txt", year, subtask)
	gold := fmt.Sprintf("sts%d/STS.gs.%s.txt", year, subtask)
	read := func(ctx context.Context, s Store, _ Options) (*Task, error) {
		var sentences [][]string
		err := s.eachLine(ctx, input, encoding.Nop, func(_ int, line string) error {
			fields, err := cutFields(line, "\t", 2)
			sentences = append(sentences, fields)
			return err
		})
		if err != nil {
			return nil, err
		}
		t := &Task{}
		return t, s.eachLine(ctx, gold, encoding.Nop, func(i int, line string) error {
			if strings.TrimSpace(line) == "" {
				return nil
			}
			if i >= len(sentences) {
				return fmt.Errorf("a score without a pair: %s has %d lines", input, len(sentences))
			}
			score, err := finite(line)
			t.AddPair(sentences[i][0], sentences[i][1], score)
			return err
		})
	}
	return entry{
		Item: sentencePairs(fmt.Sprintf("sts%d/%s", year, subtask), fmt.Sprintf("SemEval 20%d semantic textual similarity", year),
			fmt.Sprintf("Agirre et al. 20%d", year), mixedTerms, pairs),
		files: []string{input, gold},
		task:  read,
	}
}
