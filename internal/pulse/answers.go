package pulse

// Received is a teammate's answer, with the question if that is still known.
type Received struct {
	Message
	Question, Project string
}

// Answers returns the answers that teammates have sent, oldest first, whether or not a poll has filed them.
func (p *Pulse) Answers() (answers []Received, err error) {
	if err := p.requireSetup(); err != nil {
		return nil, err
	}
	in, err := p.readInbox()
	messages := append(readMessages(p.completed()), in.Messages...)
	sortByDate(messages)
	for _, m := range withoutCopies(messages) {
		if m.IsAnswer() {
			question, slug := p.recallQuestion(m)
			answers = append(answers, Received{m, question, slug})
		}
	}
	return answers, err
}

// IsAnswer is false of a question.
func (m Message) IsAnswer() bool { return m.Type == typeResponse }
