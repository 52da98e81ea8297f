package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Bytes returns the file with its edits, in the encoding it came in.
//
// yaml.v3 cannot write a document back as it was: it drops blank lines and changes some block scalars. So every
// line that an edit does not touch is copied from the source, and the result must parse to the edited values.
func (f *File) Bytes() ([]byte, error) {
	content, err := f.render()
	if err != nil {
		return nil, fmt.Errorf("%s: cannot make this edit without changing other values, so it is left as it is: %w", f.Name, err)
	}
	return f.encoding.Encode(content), nil
}

// Edited reports whether there is anything to write.
func (f *File) Edited() bool { return len(f.before) > 0 }

// Edits returns a number that grows with every edit.
func (f *File) Edits() int { return f.edits }

func (f *File) render() (string, error) {
	switch {
	case !f.Edited():
		return f.source, nil
	case f.json:
		return f.renderJSON()
	}
	r := renderer{file: f, lines: strings.SplitAfter(strings.TrimSuffix(f.source, "\n")+"\n", "\n"), edited: map[*yaml.Node]bool{}}
	r.markEdited(f.root)
	r.document()
	if r.err != nil {
		return "", r.err
	}
	if err := checkCount(f.Name, r.out.String()); err != nil {
		return "", err
	}
	check := File{Name: f.Name, source: r.out.String()}
	if err := check.parse(); err != nil {
		return "", err
	}
	if check.root == nil || !equal(check.root, f.root) {
		return "", errors.New("its layout is too unusual")
	}
	return check.source, nil
}

// renderer writes an edited document. It copies unchanged lines from the source and encodes the rest.
type renderer struct {
	file   *File
	lines  []string
	edited map[*yaml.Node]bool // true for a node that has changed, and false for an unchanged one that has an anchor
	out    strings.Builder
	err    error
}

// markEdited records which nodes have changed, and reports whether this one has. An alias of a changed or removed
// node is replaced by a copy of the original, so that it keeps its value.
func (r *renderer) markEdited(node *yaml.Node) bool {
	_, edited := r.file.before[node]
	for i, child := range node.Content {
		if targetEdited, present := r.edited[child.Alias]; child.Kind == yaml.AliasNode && (targetEdited && !r.file.keepsAliases || !present) {
			content := slices.Clone(node.Content)
			content[i] = r.file.detach(child)
			edited = true
			r.file.change(node, content)
		} else if r.markEdited(child) {
			edited = true
		}
	}
	if edited || node.Anchor != "" {
		r.edited[node] = edited
	}
	return edited
}

// document writes the whole file.
func (r *renderer) document() {
	f := r.file
	root, start, end := cmp.Or(f.nested, f.root), f.rootLine-1, len(r.lines)
	if f.rootLine == 0 {
		r.out.WriteString(strings.TrimLeft(strings.Join(r.lines, ""), "\n"))
		r.encode(f.root, "", 0)
		return
	}
	for i := start + 1; i < end; i++ {
		if line := strings.TrimRight(r.lines[i], " \n"); line == "---" || line == "..." {
			end = i
		}
	}
	documentEnd := end
	end = r.contentEnd(root, start, end, 0)
	r.copy(0, start)
	switch {
	case !isBlock(root):
		r.encode(f.root, "", 0)
	case f.nested != nil: // a sequence may stand at the same depth as its key, so none of its lines has to move
		r.out.WriteString(f.root.Content[0].Value + ":\n")
		r.block(root, start, end)
		r.copy(end, len(r.lines))
		r.encode(&yaml.Node{Kind: yaml.MappingNode, Content: f.root.Content[2:]}, "", 0)
		return
	default:
		end = documentEnd
		r.block(root, start, end)
	}
	r.copy(end, len(r.lines))
}

func isBlock(node *yaml.Node) bool {
	return len(node.Content) > 0 && node.Line > 0 && node.Style&yaml.FlowStyle == 0
}

// entry is a key with its value, or an item, and the source lines that it starts on and ends before.
type entry struct {
	nodes      []*yaml.Node
	start, end int
}

// block writes the source lines from `from` up to `to`, which end with a mapping or list in block style. An entry is
// copied if it is unchanged, entered if the change is further down, and otherwise encoded anew.
func (r *renderer) block(node *yaml.Node, from, to int) {
	width := 1
	if node.Kind == yaml.MappingNode {
		width = 2
	}
	entries, indent := r.entries(node, width, to)
	current := slices.Collect(slices.Chunk(node.Content, width))
	kept := map[*yaml.Node]bool{}
	for _, nodes := range current {
		kept[nodes[0]] = true
	}
	for _, e := range entries {
		r.copy(from, e.start)
		from = e.end
		if !kept[e.nodes[0]] {
			continue
		}
		for ; current[0][0] != e.nodes[0]; current = current[1:] {
			r.encodeEntry(node, current[0], strings.Repeat(" ", indent))
		}
		switch value := current[0][width-1]; {
		case value == e.nodes[width-1] && !r.edited[value]:
			r.copy(e.start, e.end)
		case value == e.nodes[width-1] && isBlock(value):
			r.block(value, e.start, e.end)
		default: // the first key of an item shares its line with the dash
			r.encodeEntry(node, current[0], r.lines[e.start][:min(indent, len(r.lines[e.start]))])
		}
		current = current[1:]
	}
	// A comment that is indented further, such as an example to uncomment, stays with the last entry.
	for i := from; i < to; i++ {
		if strings.IndexByte(r.lines[i], '#') > indent {
			r.copy(from, i+1)
			from = i + 1
		}
	}
	for _, nodes := range current {
		r.encodeEntry(node, nodes, strings.Repeat(" ", indent))
	}
	r.copy(from, to)
}

// entries finds the source lines of each entry of a collection. width is the number of nodes in an entry: 2 in a
// mapping, 1 in a sequence.
func (r *renderer) entries(node *yaml.Node, width, to int) (entries []entry, indent int) {
	for nodes := range slices.Chunk(r.file.original(node), width) {
		start, column := min(nodes[0].Line, to)-1, nodes[0].Column-1
		if node.Kind == yaml.SequenceNode { // the dash may stand on a line of its own
			for start > 0 && !strings.HasPrefix(strings.TrimLeft(r.lines[start], " "), "-") {
				start--
			}
			column = max(0, strings.IndexByte(r.lines[start], '-'))
		}
		entries = append(entries, entry{nodes: nodes, start: start})
		indent = column
	}
	for i := len(entries) - 1; i >= 0; i-- {
		entries[i].end = r.contentEnd(entries[i].nodes[width-1], entries[i].start, to, indent)
		to = entries[i].start
	}
	return entries, indent
}

// contentEnd returns the line where a value ends, before any blank lines and comments that follow it. Those are kept
// when the value changes.
func (r *renderer) contentEnd(value *yaml.Node, start, end, indent int) int {
	for content := r.file.original(value); len(content) > 0; content = r.file.original(value) {
		value = content[len(content)-1]
	}
	multiline := value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	for ; end > start+1; end-- {
		line := r.lines[end-1]
		text := strings.TrimLeft(line, " \t")
		blank := strings.TrimSpace(text) == "" && (!multiline || line == "" || !strings.HasSuffix(value.Value, "\n\n"))
		comment := strings.HasPrefix(text, "#") && (!multiline || len(line)-len(text) <= indent)
		if !blank && !comment {
			break
		}
	}
	return end
}

func (r *renderer) copy(from, to int) {
	for _, line := range r.lines[min(from, to):to] {
		r.out.WriteString(line)
	}
}

func (r *renderer) encodeEntry(parent *yaml.Node, nodes []*yaml.Node, lead string) {
	entry := &yaml.Node{Kind: parent.Kind}
	for _, node := range nodes {
		entry.Content = append(entry.Content, withoutOuterComments(node))
	}
	if key, value := entry.Content[0], entry.Content[len(nodes)-1]; key != value && len(value.Content) > 0 && value.Style&yaml.FlowStyle == 0 {
		key.LineComment, value.LineComment = cmp.Or(key.LineComment, value.LineComment), "" // a block's comment stands after its key
	}
	r.encode(entry, lead, len(lead))
}

func (r *renderer) encode(node *yaml.Node, lead string, indent int) {
	encoded, err := Marshal(withoutOuterComments(node))
	r.err = errors.Join(r.err, err)
	for line := range strings.Lines(encoded) {
		if line != "\n" {
			r.out.WriteString(lead)
		}
		r.out.WriteString(line)
		lead = strings.Repeat(" ", indent)
	}
}

// withoutOuterComments drops the comments that are copied from the source anyway.
func withoutOuterComments(node *yaml.Node) *yaml.Node {
	clone := *node
	clone.HeadComment, clone.FootComment = "", ""
	return &clone
}
