package manual

const manPage = `{{define "options"}}{{range .}}.TP
\fB{{join .Spellings ", " | roff}}\fR{{with .Value}} \fI{{roff .}}\fR{{end}}
\&{{roff .Usage}}{{with .Env}}; also \fB{{.}}\fR{{end}}
{{end}}{{end -}}
{{$program := index .Topics 0 -}}
.TH {{upper .Name | roff}} 1 "" Keeptime "Keeptime manual"
.nh
.ad l
.SH NAME
{{.Name}} \- {{roff $program.Usage}}
.SH SYNOPSIS
\fB{{roff .Name}}\fR{{if $program.Commands}} [\fICOMMAND\fR]{{end}} [\fIOPTION\fR...]
.SH DESCRIPTION
{{with $program.Description}}\&{{roff .}}
.PP
{{end -}}
Options may stand anywhere, and \fB\-\-\fR ends them. At least one line always goes to standard output.
.SH OPTIONS
{{template "options" $program.Options -}}
{{if $program.Commands}}.SH COMMANDS
{{end -}}
{{range slice .Topics 1}}.SS "{{roff .Path}}{{with .Args}} {{roff .}}{{end}}"
\&{{roff .Usage}}
{{with .Description}}.PP
\&{{roff .}}
{{end}}{{template "options" $.OwnOptions .}}{{end -}}
.SH "EXIT STATUS"
.TP
.B 0
It did its job, or rightly had none.
.TP
.B 1
It could not.
.TP
.B 2
A check found something, or there was a warning under \fB\-\-strict\fR.
.SH "SEE ALSO"
The README and the folder \fIdocs\fR that come with Keeptime.
`

// Each script finds the command that the words so far have named, and offers its subcommands or flags. An argument or
// a flag's value is completed as a file.

const bashCompletion = `_keeptime_{{.Name}}() {
	local at={{.Name}} word value= commands flags current=${COMP_WORDS[COMP_CWORD]}
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		if [[ $value ]]; then
			[[ $word == = ]] || value=
			continue
		fi
		case $word in {{join .FlagsWithValue "|"}}) value=1 ;; esac
		case "$at $word" in {{range $i, $t := .Topics}}{{if $i}}|{{end}}{{quote .Path}}{{end}}) at="$at $word" ;; esac
	done
	case $at in
{{- range .Topics}}
	{{quote .Path}}) commands='{{range .Commands}}{{.Name}} {{end}}' flags='{{range .Options}}{{join .Spellings " "}} {{end}}' ;;
{{- end}}
	esac
	COMPREPLY=()
	[[ $current == -* ]] && commands=$flags
	[[ $value ]] || COMPREPLY=($(compgen -W "$commands" -- "$current"))
}
complete -o default -F _keeptime_{{.Name}} {{.Name}}
`

const zshCompletion = `#compdef {{.Name}}
local at={{.Name}} word value=
local -a subcommands flags
for word in "${(@)words[2,CURRENT-1]}"; do
	if [[ -n $value ]]; then
		value=
		continue
	fi
	case $word in ({{join .FlagsWithValue "|"}}) value=1 ;; esac
	case "$at $word" in ({{range $i, $t := .Topics}}{{if $i}}|{{end}}{{quote .Path}}{{end}}) at="$at $word" ;; esac
done
case $at in
{{- range .Topics}}
({{quote .Path}})
	subcommands=({{range .Commands}} {{print .Name ":" .Usage | quote}}{{end}} )
	flags=({{range $o := .Options}}{{range .Spellings}} {{print . ":" $o.Usage | quote}}{{end}}{{end}} )
	;;
{{- end}}
esac
if [[ -n $value ]] || compset -P '--*='; then
	_files
elif [[ $PREFIX == -* ]]; then
	_describe -t options option flags
elif (( $#subcommands )); then
	_describe -t commands command subcommands
else
	_files
fi
`

const fishCompletion = `function __keeptime_{{.Name}}_at
	set -l at {{.Name}}
	set -l value
	for word in (commandline -opc)[2..]
		if test -n "$value"
			set value
		else if contains -- $word {{join .FlagsWithValue " "}}
			set value 1
		else if contains -- "$at $word"{{range .Topics}} {{quote .Path}}{{end}}
			set at "$at $word"
		end
	end
	test $at = "$argv"
end
{{range .Topics}}{{$complete := printf "complete -c %s -n '__keeptime_%s_at %s'" $.Name $.Name .Path}}
{{range .Commands}}{{$complete}} -f -a {{.Name}} -d {{quote .Usage}}
{{end}}
{{- range .Options}}{{$complete}}{{range .Spellings}} {{if eq (len .) 2}}-s{{else}}-l{{end}} {{bare .}}{{end}}{{if .Value}} -r -F{{end}} -d {{quote .Usage}}
{{end}}{{end}}`
