<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    Name org.gazekey.Engine1, object /org/gazekey/Engine1, on the system bus.

    Callers are known by their bus credentials. Others than root may name only themselves as `user`.
    A client must check which uid owns the name, and then talk to that unique name only.
    Leaving the bus cancels the caller's calls.

    Every method returns one (status, message, details). The message is for the user.

      match         the user is authenticated; nothing else grants access
      no-match      an attempt was made, and failed
      ok            done, or possible
      no-face       nobody was seen; no attempt was counted
      poor          the enrolment was not good enough, and nothing was saved
      cancelled     the caller left, or the user refused
      busy          the camera is in use, or polkit is asking for this user's password
      no-camera     a sensor is missing or stopped
      no-display    nothing can show the dot
      not-enrolled  the user has no template, or is unknown
      outdated      every look is from another face model, and the user must enrol again
      not-watching  no watch is running for the user
      damaged       the template or a model is missing or cannot be trusted
      no-space      the engine cannot write, so it could not count an attempt
      password-due  gaze is off until a password succeeds
      denied        this caller, session or seat may not ask
      invalid       a bad argument
      error         a fault in the engine; its log has more

    `requester` is (uid, pid, PAM service, terminal, remote host) of the process that wants the user
    authenticated. From others than root, only the remote host and a locker's service are read.
    A requester of uid 0 must be in the session on the screen, run among the user's own programs, or be
    a display manager or console login.

    `display` is who draws, and the width and height over which the caller can: 20 to 2000 mm, or 0 and
    0 if it cannot. A wrong size slows the user down; it cannot help an attacker. Whoever draws must
    show both the dot and the tints. There are two kinds, and any other is invalid:

      caller  the caller draws the dot
      any     the user's agent draws it if its session is on the screen and unlocked; else the caller.
              For a locker's or a display manager's PAM service, only an agent that covers that screen.

  -->
  <interface name="org.gazekey.Engine1">

    <!--
      "ok" if Verify could start now. Leaves the camera closed. Details: window (b), if the agent would
      draw; screen (b), if it would on a lock or login screen, where the key at the caller's prompt starts
      the attempt; kind (s), as for ServeScreen; extra_seconds (d) that the engine's settings add to an attempt.
    -->
    <method name="Check">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      One attempt. The display gets Hint, Dot, Tint, Guide and Progress until the reply. The attempt counts
      as a failure from just before the first Dot, until it passes.
      Details: jumps (x), seconds (d) from the first dot to the verdict; tries_left (x), if a failure was
      counted; notice (s), which the user should see although it passed.
      A locker's attempt needs logind's LockedHint, and is "busy" for 2 s after the lock and after a pass.
      A lock, an unlock, a switch of session or sleep cancels an attempt.
    -->
    <method name="Verify">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      As Check, for a caller that has just accepted the user's password and wants gaze besides. The
      password's clock does not apply; the limit on failures does. If root asks and every look is
      outdated, the user may call Enroll once within two minutes without polkit.
    -->
    <method name="CheckAfterPassword">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- As Verify, under the rules of CheckAfterPassword. -->
    <method name="VerifyAfterPassword">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Root only: an attempt that grants nothing, for `gazekey setup`. It is neither counted nor stopped by
      the limits. A pass answers "ok", never "match", and clears the failures.
    -->
    <method name="Trial">
      <arg name="user" type="s" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Advice on framing, and then 10 s of dots that are judged against themselves. It reads no look and counts
      nothing. It answers "ok" or "poor", and "busy" while a watch runs unpaused. Details: quality (s: good,
      usable or poor), error_deg (d), reaction_ms (x), distance_mm (x), brightness (x, of the face, 0 to
      255), framing (s, advice or empty).
    -->
    <method name="Practice">
      <arg name="user" type="s" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      A whole attempt that is neither counted nor stopped by the limits. A pass answers "ok", never "match",
      and clears nothing. Others than root must pass polkit's org.gazekey.practice, except once within two
      minutes after an enrolment.
    -->
    <method name="PracticeLogin">
      <arg name="user" type="s" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      As Verify, and keeps every frame. Only for root, or the uid that the engine runs as; the display must
      say that it is recording. Further detail: file (s), which the caller must copy within a minute.
    -->
    <method name="Record">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      For `gazekey lab`, and only for those who may call Record. `user` must be at the seat. An enrolment
      and a login with spare dots, on video, that neither read nor change any user's looks, failures or watch.
      "ok" means only that it was filmed: the result is in the file. Before each LabAttempt, the same
      connection sends the look from LabEnroll's file with LabLook: as JSON, in parts that fit a message.
      Details: file (s), as for Record; simulated (b); security (s).
    -->
    <method name="LabEnroll">
      <arg name="user" type="s" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>
    <method name="LabLook">
      <arg name="part" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>
    <method name="LabAttempt">
      <arg name="user" type="s" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Records a look, in at most 25 s from the user's key. Before that an agent gets Preview, and a caller
      that draws gets up to 4 s of Hint if the framing is poor. With `add` it joins the other looks;
      without, it replaces them all. An empty `look` picks a name. Others than root must be at
      the seat and pass polkit's org.gazekey.manage.
      Details: look (s), quality (s: good or usable), error_deg (d), reaction_ms (x), poses (x).
    -->
    <method name="Enroll">
      <arg name="user" type="s" direction="in"/>
      <arg name="look" type="s" direction="in"/>
      <arg name="add" type="b" direction="in"/>
      <arg name="display" type="(sdd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Details: looks (as), and outdated (as), those of them that no longer grant. In the order of the looks:
      dates (as, as 2027-01-31), cameras (as) and qualities (as), each empty for a look from before 0.5.
    -->
    <method name="List">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- 
      Deletes one look; or, if `look` is empty, all of them and the eye movements. Others than root
      must pass org.gazekey.manage.
    -->
    <method name="Delete">
      <arg name="user" type="s" direction="in"/>
      <arg name="look" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      What Check would say to this caller, with details: failures (x), max_failures (x),
      tracker_enrolled (b), agent (b), window (b, as for Check), disabled (b), outdated (b, a look is from
      another face model); from a failed attempt until a pass, last_failure (s) and last_failure_at (d, Unix
      time); once a password is on record, password_due_at (d, Unix time); while a watch runs, watch (s), its state, and watch_note (s),
      as WatchNote gives it or empty; and while a model is missing or damaged, models (s), which says how to fetch it.
    -->
    <method name="Status">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Until Enable, Check and Verify answer "denied" for this user. Gaze as a second factor is not changed. -->
    <method name="Disable">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Undoes Disable. Guarded as Enroll is. -->
    <method name="Enable">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Root only: the user has just given the right password. Restarts its clock, and clears the failures
      unless told to keep them, as it is before gaze as a second factor.
    -->
    <method name="ConfirmPassword">
      <arg name="user" type="s" direction="in"/>
      <arg name="keep_failures" type="b" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Makes the caller an agent, which draws for the session that is now on the screen, until it leaves the
      bus. The caller must run as that session's user. If its logind class is greeter, the caller draws for
      whoever logs in, is told no name, and may also be root; the reply is then "ok" once the greeter closes.
      While another session is on the screen, it is "denied": call again.

      `area` is width and height in mm. `kind` is terminal, x11, wayland or gnome-shell; `above_lock` says
      that it can draw over the lock screen. Such an agent is chosen first, and then a gnome-shell. A
      connection is at most one agent, and no two in a session are alike in both.

      A request is Asking or Starting; then any of Preview, Hint, Dot, Tint, Guide and Progress; then Verdict,
      unless it was cancelled with tries left; then Finished.
    -->
    <method name="ServeScreen">
      <arg name="area" type="(dd)" direction="in"/>
      <arg name="kind" type="s" direction="in"/>
      <arg name="above_lock" type="b" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      From ServeScreen's caller, after each Asking or Starting, as soon as its surface is up. No dot is drawn
      before it. Without it, the request ends after 2 s as "no-display" and counts no failure; and the agent
      is passed over until the call does come.
    -->
    <method name="DisplayReady">
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      As ServeScreen, for a simple window of kind x11 that stays under the lock screen. It need not call
      DisplayReady, and gets Failed in place of Verdict.
    -->
    <method name="ServeDisplay">
      <arg name="user" type="s" direction="in"/>
      <arg name="area" type="(dd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      From the agent. True, after Asking: the user pressed Enter; no dot is drawn before it. False, at any
      time: the user pressed Escape, which cancels the request.
    -->
    <method name="AnswerDisplay">
      <arg name="agreed" type="b" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Sent to the agent alone: show this title and wait for the user's key. The engine waits 10 s, or 60 s
      while it sends Preview.
    -->
    <signal name="Asking">
      <arg name="title" type="s"/>
    </signal>

    <!--
      Sent to the agent alone, in place of Asking, on a lock or login screen: the user has pressed Enter at
      its prompt. Show this title over it, and wait for no key.
    -->
    <signal name="Starting">
      <arg name="title" type="s"/>
    </signal>

    <!--
      Sent to the agent of the seat's user alone, while they enrol or practise and before their key: show this
      mirrored JPEG, of at most 320x240 pixels and 48 KiB, with the advice, and warn that the screen will
      flicker. At most 10 a second. No bytes hide it.
    -->
    <signal name="Preview">
      <arg name="jpeg" type="ay"/>
      <arg name="advice" type="s"/>
    </signal>

    <!--
      Sent to the agent alone, before Finished: show for a moment a clear yes or no, and the message.
      `tries_left` is how many attempts remain before gaze is off, or -1 if no count applies.
    -->
    <signal name="Verdict">
      <arg name="passed" type="b"/>
      <arg name="message" type="s"/>
      <arg name="tries_left" type="i"/>
    </signal>

    <!-- Sent to the agent alone: hide the window. -->
    <signal name="Finished"/>

    <!-- Sent to ServeDisplay's caller alone, before Finished: show for a moment why the attempt failed. -->
    <signal name="Failed">
      <arg name="message" type="s"/>
    </signal>

    <!-- Records `seconds`, 5 to 120, from the eye tracker as the user's eye movements. Guarded as Enroll is. -->
    <method name="EnrollEyes">
      <arg name="user" type="s" direction="in"/>
      <arg name="seconds" type="u" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Watches the user's active session, and replies when the watch is stopped or the session ends. The
      caller is the display and gets Watching. If the caller leaves, the engine locks the session. If
      the engine leaves or falls silent, the caller must lock it. Deleting all that it compares with ends it.
    -->
    <method name="Watch">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Pauses the watch, or with `camera_only` frees the camera, for up to 4 hours. This connection must
      have passed Verify in the last 10 s, which serves once; or else pass polkit's org.gazekey.excuse.
    -->
    <method name="PauseWatch">
      <arg name="user" type="s" direction="in"/>
      <arg name="seconds" type="u" direction="in"/>
      <arg name="camera_only" type="b" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Ends a pause early. -->
    <method name="ResumeWatch">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Ends the watch without a lock. Guarded as PauseWatch is. -->
    <method name="StopWatch">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Sent to Watch's caller and the user's agent, at each change and about once a second. `state` is watching, paused,
      warning, challenge (wait for a key, then call Verify), password (polkit is asking), lock, locked or
      not-locked. It is paused whenever no sensor is in use. `seconds_left` counts down to the lock, or is 0.
      `session` is logind's id.
    -->
    <signal name="Watching">
      <arg name="state" type="s"/>
      <arg name="seconds_left" type="d"/>
      <arg name="session" type="s"/>
    </signal>

    <!-- Sent to Watch's caller alone, when the watch starts or goes on without the camera: why it does. -->
    <signal name="WatchNote">
      <arg name="message" type="s"/>
    </signal>

    <!--
      Sent to the user's agent alone, outside any request, while a watch runs: cover the camera's screen at
      once with this sRGB colour, at an `opacity` from 0 to 1. The veil takes no focus and no click, and 0
      takes it away. A black one warns of a lock. A coloured one lasts about a second, and the engine looks
      for its light on the face, so do not fade it. Take it away if the engine leaves, and on Asking.
      Watch's caller hears of a black one too, and need not draw it.
    -->
    <signal name="Veil">
      <arg name="red" type="y"/>
      <arg name="green" type="y"/>
      <arg name="blue" type="y"/>
      <arg name="opacity" type="d"/>
    </signal>

    <!-- Sent to the display alone: draw the dot here at once. From -1 to 1; right and up are positive. -->
    <signal name="Dot">
      <arg name="x" type="d"/>
      <arg name="y" type="d"/>
    </signal>

    <!--
      Sent to the display alone: fill the background with this sRGB colour at once, or with its own if all
      three are 0. The engine times the light on the face, so a display that ignores or delays it fails.
      The first may come before the first Dot.
    -->
    <signal name="Tint">
      <arg name="red" type="y"/>
      <arg name="green" type="y"/>
      <arg name="blue" type="y"/>
    </signal>

    <!--
      From the connection that gets the Tint signals, best with NO_REPLY_EXPECTED: the request's Tint of this
      `number`, counting all from 0, reached the screen at `time`, in seconds of CLOCK_MONOTONIC. A terminal's
      client tells when it wrote the tint. Only the first word on each tint counts, and only up to 0.12 s after
      the engine sent it. It bears on the light checks alone. A display that says nothing must be as quick as the
      one at enrolment.
    -->
    <method name="TintShown">
      <arg name="number" type="u" direction="in"/>
      <arg name="time" type="d" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Sent to the display alone, up to 15 times a second: an arrow right beside the dot, in direction `x`, `y`
      (right and up are positive), that fills as `share` goes from 0 to 1. It moves with the dot, and must be
      readable from the corner of the eye. Three zeros hide it.
    -->
    <signal name="Guide">
      <arg name="x" type="d"/>
      <arg name="y" type="d"/>
      <arg name="share" type="d"/>
    </signal>

    <!-- Sent to the display alone: draw the dot as a smiling face, filled from 0 to 1. At -1 it is a plain dot again. -->
    <signal name="Smile">
      <arg name="share" type="d"/>
    </signal>

    <!-- Sent to the display alone: a thin ring round the dot, from 0 to 1. It may come before the first dot. -->
    <signal name="Progress">
      <arg name="share" type="d"/>
    </signal>

    <!-- Sent to the display alone: show this text near the middle, in place of the last. -->
    <signal name="Hint">
      <arg name="text" type="s"/>
    </signal>
  </interface>
</node>
