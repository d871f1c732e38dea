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
      cancelled     the caller left
      busy          the camera is in use, or polkit is asking for this user's password
      no-camera     a sensor is missing or stopped
      not-enrolled  the user has no template, or is unknown
      not-watching  no watch is running for the user
      damaged       the template or a model cannot be trusted
      password-due  gaze is off until a password succeeds
      denied        this caller, session or seat may not ask
      invalid       a bad argument
      error         a fault in the engine; its log has more

    `requester` is (uid, pid, PAM service, terminal, remote host) of the process that wants the user
    authenticated. From others than root, only the remote host is read.

    `area` is the width and height, 20 to 2000 mm, over which the caller can draw the dot. A wrong
    estimate slows the user down; it cannot help an attacker.
  -->
  <interface name="org.gazekey.Engine1">

    <!-- "ok" if Verify could start now. Leaves the camera closed. -->
    <method name="Check">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      One attempt. The caller is the display, and gets Hint and Dot until the reply. The attempt counts
      as a failure from just before the first Dot, until it passes.
      Details: jumps (x), seconds (d) from the first dot to the verdict.
    -->
    <method name="Verify">
      <arg name="user" type="s" direction="in"/>
      <arg name="requester" type="(uusss)" direction="in"/>
      <arg name="area" type="(dd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Records a look, in at most 25 s, with the caller as the display. With `add` it joins the other
      looks; without, it replaces them all. An empty `look` picks a name. Others than root must be at
      the seat and pass polkit's org.gazekey.manage.
      Details: look (s), quality (s: good or usable), error_deg (d), reaction_ms (x), poses (x).
    -->
    <method name="Enroll">
      <arg name="user" type="s" direction="in"/>
      <arg name="look" type="s" direction="in"/>
      <arg name="add" type="b" direction="in"/>
      <arg name="area" type="(dd)" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Details: looks (as). -->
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
      tracker_enrolled (b); once a password is on record, password_due_at (d, Unix time); and while a
      watch runs, watch (s), its state.
    -->
    <method name="Status">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Root only: the user has just given the right password. Clears the failures, restarts the clock. -->
    <method name="ConfirmPassword">
      <arg name="user" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!-- Records `seconds`, 5 to 120, from the eye tracker as the user's eye movements. Guarded as Enroll is. -->
    <method name="EnrollEyes">
      <arg name="user" type="s" direction="in"/>
      <arg name="seconds" type="u" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      Watches the user's active session, and replies when the watch is stopped or the session ends. The
      caller is the display and gets Watching. If the caller leaves, the engine locks the session. If
      the engine leaves or falls silent, the caller must lock it.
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
      Sent to Watch's caller alone, at each change and about once a second. `state` is watching, paused,
      warning, challenge (wait for a key, then call Verify), password (polkit is asking), lock, locked or
      not-locked. `seconds_left` counts down to the lock, or is 0. `session` is logind's id.
    -->
    <signal name="Watching">
      <arg name="state" type="s"/>
      <arg name="seconds_left" type="d"/>
      <arg name="session" type="s"/>
    </signal>

    <!-- Sent to the caller alone: draw the dot here at once. From -1 to 1; right and up are positive. -->
    <signal name="Dot">
      <arg name="x" type="d"/>
      <arg name="y" type="d"/>
    </signal>

    <!-- Sent to the caller alone: show this text near the middle, in place of the last. -->
    <signal name="Hint">
      <arg name="text" type="s"/>
    </signal>
  </interface>
</node>
