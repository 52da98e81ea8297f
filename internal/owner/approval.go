package owner

// Approval is an action that waits for the owner to approve or decline it.
type Approval struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Action  string `json:"action"`
	Approve string `json:"approve"` // the command that approves it
	Decline string `json:"decline"`
	// NoticePrefix starts the id of the notice that first asked for it.
	NoticePrefix string `json:"-"`
}
