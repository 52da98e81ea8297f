package sender

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// standIn takes the place of every server, whatever its name. It returns the requests, each as one line.
func standIn(t *testing.T, answer http.HandlerFunc) *[]string {
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		line := r.Method + " " + r.Host + r.RequestURI + " " + string(body)
		for name := range r.Header {
			line += " " + name + "=" + r.Header.Get(name)
		}
		requests = append(requests, line)
		answer(w, r)
	}))
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}
	usual := http.DefaultTransport
	http.DefaultTransport = &http.Transport{DialContext: dial, DialTLSContext: dial}
	t.Cleanup(func() {
		http.DefaultTransport = usual
		server.Close()
	})
	return &requests
}

func answerWith(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

const loginPage = "<!doctype html><title>Sign in</title><form><input name=pw type='password'></form>"

// serviceCases has an address of each service, what its request must contain, and its answers of 200 that mean yes and
// no. KEY stands for the secret.
var serviceCases = []struct{ address, request, yes, no string }{
	{"bark://:KEY@bark.test/sub?sound=bell", `POST bark.test/sub/push | "body":"hello" | "device_key":"KEY" | "sound":"bell"`, `{"code":200}`, `{"code":400,"message":"no"}`},
	{"discord://KEY@123?thread_id=7&splitLines=no", `POST discord.com/api/webhooks/123/KEY?thread_id=7&wait=true | "content":"hello"`, `{"id":"1"}`, loginPage},
	{"generic://hook.test/KEY?a=b&__title=c&@xApiKey=d", `POST hook.test/KEY?a=b&title=c hello | X-Api-Key=d | Content-Type=text/plain`, "", `{"ok":false}`},
	{"generic+http://me:KEY@hook.test/a?template=json&messagekey=m&%24n=1&method=PUT", `PUT hook.test/a {"m":"hello","n":"1"} | Authorization=Basic`, "", loginPage},
	{"googlechat://chat.test/v1/spaces/A/messages?key=k&token=KEY", `POST chat.test/v1/spaces/A/messages?key=k&token=KEY {"text":"hello"}`, `{"name":"a"}`, loginPage},
	{"gotify://gotify.test/sub/gtfya.KEY", `POST gotify.test/sub/message | "message":"hello" | "priority":5 | X-Gotify-Key=gtfya.KEY`, `{"id":1}`, "Sign in"},
	{"gotify://gotify.test/KEY/?priority=0&DisableTLS=yes", `POST gotify.test/message | "priority":0`, `{"id":1}`, `{"id":"ntfy"}`},
	{"hangouts://chat.test/v1/spaces/A/messages?key=k&token=KEY", `{"text":"hello"}`, `{"name":"a"}`, loginPage},
	{"ifttt://KEY/?events=done&value1=a", `POST maker.ifttt.com/trigger/done/with/key/KEY {"value1":"a","value2":"hello"}`, "Congratulations!", `{"errors":[{}]}`},
	{"join://shoutrrr:KEY@join/?devices=d", `/v1/sendPush?apikey=KEY&deviceIds=d&text=hello&title=Keeptime`, `{"success":true}`, `{"success":false,"errorMessage":"no"}`},
	{"lark://open.feishu.cn/KEY?secret=s", `POST open.feishu.cn/open-apis/bot/v2/hook/KEY | "content":{"text":"hello"} | "sign":`, `{"code":0}`, `{"code":19021,"msg":"no"}`},
	{"lark://open.feishu.cn/KEY?title=T", `{"post":{"en_us":{"content":[[{"tag":"text","text":"hello"}]],"title":"T"}}},"msg_type":"post"`, `{"code":0}`, `{}`},
	{
		"matrix://:KEY@matrix.test/?rooms=#ops:matrix.test", `POST matrix.test/_matrix/client/v3/join/%23ops:matrix.test | Authorization=Bearer KEY | ` +
			`PUT matrix.test/_matrix/client/v3/rooms/%21r/send/m.room.message/ | {"body":"hello","m.mentions":{},"msgtype":"m.text"}`,
		`{"room_id":"!r","event_id":"$e"}`, `{"room_id":"!r"}`,
	},
	{"mattermost://bot@chat.test:8065/KEY/ops?icon=bell", `POST chat.test:8065/hooks/KEY {"channel":"ops","icon_emoji":"bell","text":"hello","username":"bot"}`, "ok", loginPage},
	{"notifiarr://KEY?channel=12", `/notification/passthrough/KEY | "ids":{"channel":12} | "description":"hello"`, `{"result":"success"}`, `{"result":"error"}`},
	{"ntfy://:KEY@ntfy.test/jobs?priority=High&actions=a;b&cache=no", `POST ntfy.test/jobs hello | X-Priority=high | X-Actions=a;b | X-Cache=no | Authorization=Basic`, `{"id":"a"}`, loginPage},
	{"ntfy://:KEY@ntfy.test/jobs/", `POST ntfy.test/jobs hello`, `{"id":"a"}`, `{"code":40101}`},
	{
		"opsgenie://api.test/KEY?responders=team:ops,user:ann", `POST api.test/v2/alerts | "message":"hello" | Authorization=GenieKey KEY | ` +
			`[{"name":"ops","type":"team"},{"type":"user","username":"ann"}]`, `{"result":"Request will be processed"}`, loginPage,
	},
	{"pagerduty:///KEY?severity=info", `POST events.pagerduty.com/v2/enqueue | "routing_key":"KEY" | "summary":"hello" | "severity":"info" | "trigger"`, `{"status":"success"}`, loginPage},
	{"pushbullet://KEY/#news", `POST api.pushbullet.com/v2/pushes | "body":"hello","channel_tag":"news" | Access-Token=KEY`, `{"active":true}`, `{"error":{"message":"no"}}`},
	{"pushover://shoutrrr:KEY@ann/?devices=a,b", `/1/messages.json device=a%2Cb&message=hello&priority=0&title=&token=KEY&user=ann`, `{"status":1}`, `{"status":1,"info":"no active devices to send to"}`},
	{"rocketchat://chat.test/id/KEY/ops", `POST chat.test/hooks/id/KEY {"channel":"#ops","text":"hello"}`, `{"success":true}`, `{"success":false}`},
	{"signal://signal.test/+1555/group.a/b=?token=KEY", `POST signal.test:8080/v2/send {"message":"hello","number":"+1555","recipients":["group.a/b="]} | Bearer KEY`, `{"timestamp":"1"}`, loginPage},
	{"signal://signal.test/+1555/+1556?token=KEY", `"recipients":["+1556"]`, `[{"timestamp":"1"}]`, `[]`},
	{"slack://hook:T1-B1-KEY@webhook?color=#f00&title=Jobs", `POST hooks.slack.com/services/T1/B1/KEY {"mrkdwn":false,"text":"Jobs\nhello"}`, "ok", "no_service"},
	{"slack://bot@T1/B1/KEY", `/services/T1/B1/KEY | "text":"hello","username":"bot"`, "ok", loginPage},
	{"slack://xoxb:1-2-KEY@C1", `POST slack.com/api/chat.postMessage | "channel":"C1" | "text":"hello" | Bearer xoxb-1-2-KEY`, `{"ok":true}`, `{"ok":false,"error":"not_in_channel"}`},
	{"teams://flow.test/workflows/1/triggers/manual?sig=KEY", `POST flow.test/workflows/1/triggers/manual?sig=KEY | {"text":"hello","type":"TextRun"}`, "", loginPage},
	{"teams:?host=https%3A%2F%2Fflow.test%2Fworkflows%2F1%2Ftriggers%2Fmanual%3Fsig%3DKEY", `POST flow.test/workflows/1/triggers/manual?sig=KEY {`, "", "\ufeff" + loginPage},
	{"telegram://111:KEY@telegram?chats=-2:7&preview=no", `POST api.telegram.org/bot111:KEY/sendMessage {"chat_id":"-2","message_thread_id":7,"text":"hello"}`, `{"ok":true}`, `{"ok":false}`},
	{"wecom://KEY", `POST qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY {"msgtype":"text","text":{"content":"hello"}}`, `{"errcode":0}`, `{"errcode":93000,"errmsg":"no"}`},
	{"zulip://bot%40a.test:KEY@zulip.test:8443/?stream=ops", `POST zulip.test:8443/api/v1/messages content=hello&to=ops&topic=Keeptime&type=stream | Basic`, `{"result":"success"}`, `{"result":"error"}`},
}

// ownURLCases are the same for the web addresses that people paste.
var ownURLCases = []struct{ address, request, yes, no string }{
	{"https://hook.test/KEY", `POST hook.test/KEY {"text":"hello"}`, "OK", `{"ok":false,"error":"invalid_auth"}`},
	{"https://discord.com/api/webhooks/1/KEY?thread_id=7", `/api/webhooks/1/KEY?thread_id=7&wait=true | "content":"hello"`, `{"id":"1"}`, "Please sign in"},
	{"https://chat.googleapis.com/v1/spaces/A/messages?token=KEY", `/messages?token=KEY {"text":"hello"}`, `{"name":"a"}`, "{}"},
	{"https://maker.ifttt.com/trigger/done/with/key/KEY", `/with/key/KEY {"text":"hello","value2":"hello"}`, "Congratulations!", "<p>Sign in"},
	{"https://joinjoaomgcd.appspot.com/_ah/api/messaging/v1/sendPush?apikey=KEY", `/sendPush?apikey=KEY&text=hello&title=Keeptime`, `{"success":true}`, `{"success":false}`},
	{"https://open.larksuite.com/open-apis/bot/v2/hook/KEY", `/hook/KEY {"content":{"text":"hello"},"msg_type":"text"}`, `{"code":0}`, `{"code":19002}`},
	{"https://chat.test/sub/hooks/" + strings.Repeat("a", 26) + "?a=KEY", `?a=KEY {"text":"hello"}`, "ok", "Please sign in"},
	{"https://ntfy.sh/KEY", `POST ntfy.sh/KEY hello`, `{"id":"a"}`, "{}"},
	{"https://ntfy.sh/KEY?tpl=1", `POST ntfy.sh/KEY?tpl=1 {"text":"hello"}`, `{"id":"a"}`, "{}"},
	{"https://chat.test/hooks/" + strings.Repeat("a", 24) + "/" + strings.Repeat("B", 48) + "?a=KEY", `{"text":"hello"}`, `{"success":true}`, "Please sign in"},
	{"https://hooks.slack.com/services/T1/B1/KEY", `/services/T1/B1/KEY {"mrkdwn":false,"text":"hello"}`, "ok", "no_service"},
	{"https://flow.test/workflows/1/triggers/manual?sig=KEY", `?sig=KEY { | "TextRun"`, "", "<p>Sign in"},
	{"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY", `?key=KEY {"msgtype":"text","text":{"content":"hello"}}`, `{"errcode":0}`, `{"errcode":40008}`},
	{"generic://open.larksuite.com/open-apis/bot/v2/hook/KEY?template=json", `/hook/KEY {"message":"hello"}`, `{"code":0}`, `{"code":19002}`},
}

func TestTheWebAddressOfAServiceWithNoWebhookIsRefused(t *testing.T) {
	for scheme, address := range map[string]string{
		"bark": "api.day.app/hush", "notifiarr": "notifiarr.com/api/v1/notification/passthrough/hush", "opsgenie": "api.eu.opsgenie.com/v2/alerts",
		"pagerduty": "events.pagerduty.com/v2/enqueue", "pushbullet": "api.pushbullet.com/v2/pushes", "pushover": "API.pushover.net:443/1/messages.json?token=hush",
	} {
		err := declareURL(t, "https://"+address).CheckAddresses()
		if err == nil || !strings.Contains(err.Error(), scheme+"://") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestWhatCountsFromAnUnknownServer(t *testing.T) {
	for want, answers := range map[string][]string{
		"accepted": {
			"", "OK", "<html><p>Thanks</p><form><input name=search></form>", "<result/>", "[]", `{"code":7}`, `{"errcode":0,"errmsg":"ok"}`,
			`{"error":false}`, `{"error":null,"errors":[ ]}`, `{"error":""}`, `{"text":"<input type=password>"}`,
		},
		"down": {
			loginPage, "\n<INPUT\nTYPE=PASSWORD>", `{"ok": false}`, `{"success":false}`, `{"status":"error"}`, `{"result":"error"}`,
			`{"error":"no"}`, `{"error":true}`, `{"errors":["no"]}`, `{"errcode":310000}`,
		},
	} {
		for _, answer := range answers {
			standIn(t, answerWith(answer))
			for _, address := range []string{"https://hook.test/a", "generic://hook.test/a"} {
				if err := declareURL(t, address).Send(t.Context(), toTeam, "hello"); kindOf(err) != want {
					t.Errorf("%s: 200 with %q is %s", address, answer, kindOf(err))
				}
			}
		}
	}
}

func TestEveryServiceAgainstEveryAnswer(t *testing.T) {
	const key = "s3cretT0ken"
	for _, c := range slices.Concat(serviceCases, ownURLCases) {
		address, _ := ParseAddress(c.address)
		t.Run(address.Service, func(t *testing.T) {
			channels := declareURL(t, strings.ReplaceAll(c.address, "KEY", key))
			requests := standIn(t, answerWith(c.yes))
			if err := channels.Send(t.Context(), toTeam, "hello"); err != nil {
				t.Fatal(err)
			}
			for want := range strings.SplitSeq(strings.ReplaceAll(c.request, "KEY", key), " | ") {
				if !strings.Contains(strings.Join(*requests, "\n"), want) {
					t.Errorf("no %s in %s", want, *requests)
				}
			}
			if c.no != "" {
				standIn(t, answerWith(c.no))
				if err := channels.Send(t.Context(), toTeam, "hello"); kindOf(err) != "down" {
					t.Errorf("200 with %s is %s: %v", c.no, kindOf(err), err)
				}
			}
			for code, want := range map[int]string{302: "down", 307: "down", 429: "wait 2m0s", 500: "down"} {
				requests := standIn(t, func(w http.ResponseWriter, r *http.Request) {
					w.Header().Set("Location", "/login")
					if code == http.StatusTooManyRequests {
						w.Header().Set("Retry-After", "120")
					}
					w.WriteHeader(code)
					_, _ = fmt.Fprint(w, "not today: ", cmp.Or(r.Header.Get("X-Gotify-Key"), key))
				})
				err := channels.Send(t.Context(), toTeam, "hello")
				if kindOf(err) != want || len(*requests) != 1 || !strings.Contains(err.Error(), "not today") || strings.Contains(err.Error(), key) {
					t.Errorf("%d is %s after %d requests: %v", code, kindOf(err), len(*requests), err)
				}
			}
			ctx, giveUp := context.WithCancel(t.Context())
			standIn(t, func(_ http.ResponseWriter, r *http.Request) {
				giveUp()
				<-r.Context().Done()
			})
			if err := channels.Send(ctx, toTeam, "hello"); !errors.Is(err, context.Canceled) {
				t.Errorf("a hang: %v", err)
			}
		})
	}
}

// Where the address names the server, a wrong port or a proxy puts another server in the service's place.
func TestAnotherServersYesIsNoDelivery(t *testing.T) {
	for _, c := range serviceCases {
		if scheme, _ := schemeOf(c.address); !strings.Contains(c.request, ".test") && scheme != "pagerduty" || scheme == "generic" || scheme == "teams" {
			continue
		}
		for _, answer := range []string{"", "Please sign in", "{}", `{"status":"error","message":"login required"}`} {
			standIn(t, answerWith(answer))
			if err := declareURL(t, c.address).Send(t.Context(), toTeam, "hello"); kindOf(err) != "down" {
				t.Errorf("%s: 200 with %q is %s", c.address, answer, kindOf(err))
			}
		}
	}
}

func TestCredentialsThatAServerRepeatsAreHidden(t *testing.T) {
	standIn(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprint(w, "unknown: ", strings.Fields(r.Header.Get("Authorization"))[1])
	})
	for _, address := range []string{"ntfy://ann:pw@ntfy.test/jobs", "generic://hook.test/?@Authorization=Bearer%20" + testToken} {
		if err := declareURL(t, address).Send(t.Context(), toTeam, "hello"); err == nil || !strings.HasSuffix(err.Error(), "unknown: [hidden]") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestARequestThatAServerRepeatsShowsNoSecret(t *testing.T) {
	var requests *[]string
	requests = standIn(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = fmt.Fprint(w, (*requests)[len(*requests)-1])
	})
	for _, address := range []string{"pushover://:hush%2B1@hush2", "matrix://ann:hush%22%3C@matrix.test/?rooms=a", "bark://:hush%26@bark.test"} {
		if err := declareURL(t, address).Send(t.Context(), toTeam, "hello"); err == nil || !strings.Contains(err.Error(), "[hidden]") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestOnlyAFailureOfOneRecipientLetsTheOthersBeTried(t *testing.T) {
	const hangUp = 0
	for code, want := range map[int]int{hangUp: 1, 401: 1, 429: 1, 400: 3, 403: 3, 500: 3} {
		for _, address := range []string{"signal://signal.test/+9/+1/+2/+3", "telegram://1:a@telegram?chats=1,2,3", "matrix://:a@matrix.test/?rooms=a,b,c"} {
			var asked atomic.Int32
			standIn(t, func(w http.ResponseWriter, _ *http.Request) {
				asked.Add(1)
				if code == hangUp {
					panic(http.ErrAbortHandler)
				}
				w.WriteHeader(code)
			})
			if err := declareURL(t, address).Send(t.Context(), toTeam, "hello"); err == nil || int(asked.Load()) != want {
				t.Errorf("%s, %d: after %d requests: %v", address, code, asked.Load(), err)
			}
		}
	}
}

func TestEveryServiceIsTested(t *testing.T) {
	tested := map[string]bool{"smtp": true} // see mail_test.go
	for _, c := range serviceCases {
		scheme, _ := schemeOf(c.address)
		tested[scheme] = true
	}
	pasted := map[string]bool{"hangouts": true} // another name for googlechat
	for _, c := range ownURLCases {
		address, _ := url.Parse(c.address)
		scheme, _ := serviceAt(address)
		pasted[scheme] = true
	}
	for scheme, s := range services() {
		if s.post != nil && !pasted[scheme] || s.ownURL != "" && s.confirms == nil {
			t.Errorf("%s: its own URLs lack a test or a confirmation", scheme)
		}
		if _, err := openURL(scheme+"://"+s.form, s); err != nil || !tested[scheme] {
			t.Errorf("%s: tested: %t; its form: %v", scheme, tested[scheme], err)
		}
	}
}

func TestMatrixLogsInAndJoinsOnceForAllParts(t *testing.T) {
	requests := standIn(t, answerWith(`{"access_token":"session","room_id":"!r","event_id":"$e"}`))
	err := declareURL(t, "matrix://ann:pw@matrix.test/?rooms=ops").Send(t.Context(), toTeam, strings.Repeat("x", 25_000))
	all := strings.Join(*requests, "\n")
	if err != nil || strings.Count(all, "/login") != 1 || strings.Count(all, "/join/%23ops") != 1 || strings.Count(all, "Bearer session") != 4 {
		t.Errorf("%d requests: %v", len(*requests), err)
	}
}

func TestMatrixWithNoRoomInItsAddress(t *testing.T) {
	channels := declareURL(t, "matrix://:token@matrix.test")
	standIn(t, answerWith(`{"joined_rooms":[]}`))
	if err := channels.Send(t.Context(), toTeam, "hello"); kindOf(err) != "down" || !strings.Contains(err.Error(), "in no room") {
		t.Errorf("an account in no room is %s: %v", kindOf(err), err)
	}
	requests := standIn(t, answerWith(`{"joined_rooms":["!a","!b"],"event_id":"$e"}`))
	if err := channels.Send(t.Context(), toTeam, "hello"); err != nil || len(*requests) != 3 || !strings.Contains((*requests)[2], "/rooms/%21b/send") {
		t.Errorf("sent %s: %v", *requests, err)
	}
}

func TestMatrixFailuresBeforeTheMessage(t *testing.T) {
	for code, c := range map[int]struct{ body, want string }{400: {`{}`, "down"}, 403: {`{}`, "down"}, 429: {`{"retry_after_ms":2500}`, "wait 3s"}} {
		requests := standIn(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(code)
			answerWith(c.body)(w, r)
		})
		if err := declareURL(t, "matrix://ann:pw@matrix.test/?rooms=a,b").Send(t.Context(), toTeam, "hello"); kindOf(err) != c.want || len(*requests) != 1 {
			t.Errorf("%d at the login is %s after %d requests: %v", code, kindOf(err), len(*requests), err)
		}
	}
}

func TestAChatThatIsNamedTwiceGetsOneMessage(t *testing.T) {
	requests := standIn(t, answerWith(`{"ok":true}`))
	if err := declareURL(t, "telegram://1:a@telegram?chats=5,tg:5,6").Send(t.Context(), toTeam, "hello"); err != nil || len(*requests) != 2 {
		t.Errorf("sent %s: %v", *requests, err)
	}
}

func TestARetiredTeamsConnectorIsRefused(t *testing.T) {
	for _, address := range []string{"teams://group@tenant/alt/owner/extra?host=a.webhook.office.com", "teams+https://a.webhook.office.com/webhookb2/a@b/IncomingWebhook/c/d/e"} {
		if err := declareURL(t, address).CheckAddresses(); err == nil || !strings.Contains(err.Error(), "retired") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestACertificateIsCheckedUnlessTheAddressSaysNo(t *testing.T) {
	server := httptest.NewTLSServer(answerWith(`{"id":"a"}`))
	defer server.Close()
	for option, want := range map[string]string{"": "down", "?disabletlsverification=yes": "accepted"} {
		if err := declareURL(t, "ntfy://"+server.Listener.Addr().String()+"/a"+option).Send(t.Context(), toTeam, "hello"); kindOf(err) != want {
			t.Errorf("%q: %v", option, err)
		}
	}
}
