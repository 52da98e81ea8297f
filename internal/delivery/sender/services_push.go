package sender

import (
	"bytes"
	"cmp"
	"math"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/web"
)

const (
	// gotifyPriority makes a phone sound. Below 4 it stays silent.
	gotifyPriority = 5
	// pushoverEmergency is a priority that needs settings which an address cannot give.
	pushoverEmergency = 2
)

func openNtfy(a *serviceURL) route {
	header := basicAuth(a.User.Username(), a.password())
	for _, names := range [][]string{{"title"}, {"tags"}, {"actions"}, {"click"}, {"attach"}, {"filename"}, {"delay", "at", "in"}, {"email"}, {"icon"}} {
		if value := a.option(names...); value != "" {
			header.Set("X-"+names[0], value)
		}
	}
	header.Set("X-Priority", a.choice("priority", "default", "min", "low", "high", "max", "urgent", "1", "2", "3", "4", "5"))
	for _, name := range []string{"cache", "firebase"} {
		if !a.flag(true, name) {
			header.Set("X-"+name, "no")
		}
	}
	a.trustAnyCertificate = a.flag(false, "disabletlsverification")
	a.Host = cmp.Or(a.Host, "ntfy.sh")
	a.need(a.segment(0), "topic")
	scheme, noTLS := a.choice("scheme", "https", "http"), a.flag(false, "disabletls")
	address := a.endpoint(scheme == "http" || noTLS, strings.TrimRight(a.Path, "/"))
	return a.byRequest(nil, func(_, message string) web.Request {
		return web.Request{Method: http.MethodPost, URL: address, Header: header, ContentType: web.PlainText, Body: []byte(message)}
	})
}

// openGotify takes any token, since their form differs between versions of the server.
func openGotify(a *serviceURL) route {
	a.ignore("useheader", "date")
	a.trustAnyCertificate = a.flag(false, "insecureskipverify")
	folder, token := path.Split(strings.TrimSuffix(a.Path, "/"))
	body := object{}.text("title", cmp.Or(a.option("title"), defaultTitle)).
		with("priority", encode(a.number("priority", gotifyPriority, -2, 10))).with("extras", a.jsonOption("extras"))
	return a.byJSON(a.endpoint(a.flag(false, "disabletls"), folder+"message"), http.Header{"X-Gotify-Key": {a.token(token)}}, body, "message")
}

// gotifySaysYes wants an id that is a number. An ntfy server takes the same request, for a topic named "message".
func gotifySaysYes(body []byte) bool {
	_, err := strconv.ParseUint(string(objectIn(body)["id"]), 10, 64)
	return err == nil
}

func openBark(a *serviceURL) route {
	body := a.fields("title", "sound", "icon", "group", "url", "category", "copy").
		text("device_key", a.token(a.password())).with("badge", encode(a.number("badge", 0, 0, math.MaxInt32)))
	address := a.endpoint(a.choice("scheme", "https", "http") == "http", path.Join("/", a.Path, "push"))
	return a.byJSON(address, nil, body, "body")
}

func openPushover(a *serviceURL) route {
	user, token, devices, title := a.token(a.Host), a.token(a.password()), strings.Join(a.list("devices"), ","), a.option("title")
	priority := strconv.Itoa(min(a.number("priority", 0, -2, pushoverEmergency), pushoverEmergency-1))
	return a.byRequest(nil, func(_, message string) web.Request {
		return formRequest("https://api.pushover.net/1/messages.json", nil, url.Values{
			"user": {user}, "token": {token}, "device": {devices}, "title": {title}, "priority": {priority}, "message": {message},
		})
	})
}

// pushoverSaysYes knows that the status is 1 even for a user whose devices are all turned off.
func pushoverSaysYes(body []byte) bool {
	return says("status", "1")(body) && !bytes.Contains(objectIn(body)["info"], []byte("no active devices"))
}

// openPushbullet sends to each device, #channel or mail address in the path. With none, all devices get the message.
func openPushbullet(a *serviceURL) route {
	header, note := http.Header{"Access-Token": {a.token(a.Hostname())}}, object{}.text("type", "note").text("title", cmp.Or(a.option("title"), defaultTitle))
	return a.byRequest(a.segments(), func(target, message string) web.Request {
		key := "device_iden"
		if tag, isChannel := strings.CutPrefix(target, "#"); isChannel {
			key, target = "channel_tag", tag
		} else if strings.Contains(target, "@") {
			key = "email"
		}
		return jsonRequest("https://api.pushbullet.com/v2/pushes", header, note.text("body", message).text(key, target))
	})
}

func openJoin(a *serviceURL) route {
	options := url.Values{"apikey": {a.token(a.password())}, "title": {a.option("title")}}
	if icon := a.option("icon"); icon != "" {
		options.Set("icon", icon)
	}
	return a.byRequest(a.needList("devices"), func(device, message string) web.Request {
		address := url.URL{Scheme: "https", Host: "joinjoaomgcd.appspot.com", Path: "/_ah/api/messaging/v1/sendPush"}
		address.RawQuery = options.Encode() + "&deviceIds=" + url.QueryEscape(device)
		return postJoin(address, adapters.Delivery{}, message)
	})
}
