package sender

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

var (
	// slackToken has a kind, unless it is a webhook's, and then three parts or more.
	slackToken    = text.Pattern(`^(?:(xox.|hook)[-:]|:)?(\w+(?:[-/,]\w+){2,})$`)
	telegramToken = text.Pattern(`^\d+:[\w-]+$`)
	// signalRecipient is a phone number or a group. The id of a group may have slashes in it.
	signalRecipient = text.Pattern(`^(\+?[\d ()-]+|group\.[\w+/=-]+)$`)
)

func openDiscord(a *serviceURL) route {
	a.ignore("title", "username", "avatar", "avatarurl", "color", "colorError", "colorWarn", "colorInfo", "colorDebug", "splitLines", "json")
	query := url.Values{}
	if thread := strings.TrimSpace(a.option("thread_id")); thread != "" {
		query.Set("thread_id", thread)
	}
	path := a.need(a.Host, "webhook id") + "/" + url.PathEscape(a.token(a.User.Username()))
	return a.byPost(postDiscord, "https://discord.com/api/webhooks/"+path+"?"+query.Encode())
}

// openTeams takes the URL of a workflow with the scheme changed, or the whole of it in the option `host`.
func openTeams(a *serviceURL) route {
	a.ignore("title", "color")
	address := a.option("host")
	if !strings.Contains(address, "://") {
		address = a.endpoint(false, a.Path) + "?"
	} else if len(a.options) > 0 { // the workflow's own query was not escaped
		address += "&"
	}
	address += a.options.Encode()
	clear(a.options)
	workflow, err := url.Parse(address)
	a.require(err == nil && text.Pattern(teamsWorkflow)().MatchString(workflow.Path),
		"Microsoft has retired the Office 365 connectors of Teams, so it must be the address of a workflow")
	a.secrets = append(a.secrets, secret.InURL(address)...)
	return a.byPost(postTeams, address)
}

func openTelegram(a *serviceURL) route {
	a.ignore("preview", "notification", "parsemode", "title")
	bot := telegram{token: a.User.Username() + ":" + a.password()}
	a.require(telegramToken().MatchString(bot.token), "it has no bot token")
	chats := a.needList("chats", "channels")
	for i, chat := range chats {
		chats[i] = Canonical(adapters.Delivery{To: chat}).To
	}
	return route{recipients: chats, send: func(ctx context.Context, chat string, part Part) error {
		return bot.send(ctx, adapters.Delivery{To: chat}, part)
	}}
}

// withIcon reads the picture beside a message on Slack or Mattermost, which is a URL or the name of an emoji.
func (a *serviceURL) withIcon(body object) object {
	icon := a.option("icon", "icon_emoji", "icon_url")
	if strings.Contains(icon, "://") {
		return body.text("icon_url", icon)
	}
	return body.text("icon_emoji", icon)
}

// openSlack puts the message in `text`, which is what a notification shows.
func openSlack(a *serviceURL) route {
	a.ignore("color")
	token, channel, name := a.User.String(), a.Hostname(), ""
	if len(a.segments()) > 0 { // slack://NAME@T000/B000/TOKEN
		token, channel, name = a.Hostname()+strings.TrimSuffix(a.Path, "/"), "webhook", a.User.Username()
	}
	match := slackToken().FindStringSubmatch(token)
	if match == nil {
		a.require(false, "it has no Slack token")
		return route{}
	}
	kind, parts := match[1], strings.FieldsFunc(match[2], func(r rune) bool { return strings.ContainsRune("-/,", r) })
	a.token(parts[len(parts)-1])
	body := a.withIcon(a.fields("thread_ts")).text("username", cmp.Or(a.option("botname", "username"), name)).with("mrkdwn", encode(false))
	if a.need(channel, "channel") != "webhook" {
		body = body.text("channel", channel)
	}
	address, header := "https://hooks.slack.com/services/"+strings.Join(parts, "/"), http.Header{}
	if strings.HasPrefix(kind, "xox") {
		address, header, a.confirms = "https://slack.com/api/chat.postMessage", authorization("Bearer", kind+"-"+strings.Join(parts, "-")), says("ok", "true")
	}
	title := a.option("title")
	if title != "" {
		title = slackEntities.Replace(title) + "\n"
	}
	return a.byRequest(nil, func(_, message string) web.Request {
		return jsonRequest(address, header, body.text("text", title+message))
	})
}

func openMattermost(a *serviceURL) route {
	a.ignore("title")
	address := a.endpoint(a.flag(false, "disabletls"), "/hooks/"+a.token(a.segment(0)))
	return a.byJSON(address, nil, a.withIcon(nil).text("username", a.User.Username()).text("channel", a.segment(1)), "text")
}

func openRocketChat(a *serviceURL) route {
	clear(a.options) // it has none, and any are accepted
	channel := a.segment(2)
	if channel != "" && !strings.ContainsAny(channel[:1], "#@") {
		channel = "#" + channel
	}
	address := a.endpoint(false, "/hooks/"+a.need(a.segment(0), "webhook id")+"/"+a.token(a.segment(1)))
	return a.byJSON(address, nil, object{}.text("username", a.User.Username()).text("channel", channel), "text")
}

func openGoogleChat(a *serviceURL) route {
	a.token(a.options.Get("token"))
	address := a.endpoint(false, a.Path) + "?" + a.options.Encode()
	clear(a.options)
	return a.byJSON(address, nil, nil, "text")
}

func openZulip(a *serviceURL) route {
	address, header := a.endpoint(false, "/api/v1/messages"), basicAuth(a.need(a.User.Username(), "bot"), a.token(a.password()))
	stream, topic := a.need(a.option("stream"), "stream"), cmp.Or(a.option("topic", "title"), defaultTitle)
	clear(a.options) // any others are accepted
	return a.byRequest(nil, func(_, message string) web.Request {
		return formRequest(address, header, url.Values{"type": {"stream"}, "to": {stream}, "topic": {topic}, "content": {message}})
	})
}

// openSignal talks to signal-cli-rest-api. The path has the sender's number, and then the recipients.
func openSignal(a *serviceURL) route {
	var numbers []string
	for _, part := range a.segments() {
		last := len(numbers) - 1
		if last >= 0 && strings.HasPrefix(numbers[last], "group.") && !strings.HasPrefix(part, "+") && !strings.HasPrefix(part, "group.") {
			numbers[last] += "/" + part
		} else {
			numbers = append(numbers, part)
		}
	}
	if len(numbers) < 2 || slices.ContainsFunc(numbers, func(n string) bool { return !signalRecipient().MatchString(n) }) {
		a.require(false, "its path must have the sender's number, and then numbers or groups")
		return route{}
	}
	body, recipients := object{}.text("number", cmp.Or(a.option("source"), numbers[0])), a.list("recipients", "to")
	if len(recipients) == 0 {
		recipients = numbers[1:]
	}
	header := basicAuth(cmp.Or(a.option("user"), a.User.Username()), cmp.Or(a.option("password"), a.password()))
	if token := a.option("token", "apikey"); token != "" {
		header = authorization("Bearer", a.token(token))
	}
	a.Host = net.JoinHostPort(cmp.Or(a.option("host"), a.Hostname()), cmp.Or(a.option("port"), a.Port(), "8080"))
	address := a.endpoint(a.flag(false, "disabletls"), "/v2/send")
	return a.byRequest(recipients, func(recipient, message string) web.Request {
		return jsonRequest(address, header, body.text("message", message).with("recipients", encode([]string{recipient})))
	})
}

// signalSaysYes takes the receipt alone, or as a list of one.
func signalSaysYes(body []byte) bool { return receipt("timestamp")(bytes.Trim(body, "[] \r\n")) }

func openLark(a *serviceURL) route {
	a.ignore("link")
	a.Host = cmp.Or(a.Host, "open.larksuite.com")
	address, title, key := a.endpoint(false, "/open-apis/bot/v2/hook/"+a.token(a.segment(0))), a.option("title"), a.option("secret")
	return a.byRequest(nil, func(_, message string) web.Request {
		body := larkBody(message)
		if title != "" {
			post := object{}.text("title", title).with("content", encode([][]object{{object{}.text("tag", "text").text("text", message)}}))
			body = body.text("msg_type", "post").with("content", encode(map[string]object{"post": {"en_us": encode(post)}}))
		}
		if key != "" {
			now := strconv.FormatInt(time.Now().Unix(), 10)
			signature := hmac.New(sha256.New, []byte(now+"\n"+key)).Sum(nil)
			body = body.text("timestamp", now).text("sign", base64.StdEncoding.EncodeToString(signature))
		}
		return jsonRequest(address, nil, body)
	})
}

func larkBody(message string) object {
	return object{}.text("msg_type", "text").with("content", encode(object{}.text("text", message)))
}

func weComBody(mentions object, message string) object {
	return object{}.text("msgtype", "text").with("text", encode(mentions.text("content", message)))
}

func openWeCom(a *serviceURL) route {
	address := "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=" + url.QueryEscape(a.token(cmp.Or(a.option("key"), a.Host)))
	mentions := object{}.with("mentioned_list", encode(a.list("mentioned_list"))).with("mentioned_mobile_list", encode(a.list("mentioned_mobile_list")))
	return a.byRequest(nil, func(_, message string) web.Request {
		return jsonRequest(address, nil, weComBody(mentions, message))
	})
}

func openNotifiarr(a *serviceURL) route {
	_, keyInPath, _ := strings.Cut(a.Path, "/passthrough/") // notifiarr+https://
	address := "https://notifiarr.com/api/v1/notification/passthrough/" + url.PathEscape(a.token(cmp.Or(a.option("apikey"), keyInPath, a.Host)))
	body := object{}.with("notification", encode(object{}.text("name", cmp.Or(a.option("name"), defaultTitle))))
	discord := a.fields("color").with("images", encode(a.fields("thumbnail", "image")))
	if channel := a.option("channel"); channel != "" {
		id, err := strconv.ParseUint(channel, 10, 64)
		a.require(err == nil, "its channel must be a number")
		discord = discord.with("ids", encode(object{"channel": encode(id)}))
	}
	clear(a.options) // any others are accepted
	return a.byRequest(nil, func(_, message string) web.Request {
		return jsonRequest(address, nil, body.with("discord", encode(discord.with("text", encode(object{}.text("description", message))))))
	})
}
