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
      no-camera     the camera is missing or stopped
      not-enrolled  the user has no template, or is unknown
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

    <!-- Deletes one look, or all if `look` is empty. Others than root must pass org.gazekey.manage. -->
    <method name="Delete">
      <arg name="user" type="s" direction="in"/>
      <arg name="look" type="s" direction="in"/>
      <arg name="outcome" type="(ssa{sv})" direction="out"/>
    </method>

    <!--
      What Check would say to this caller, with details: failures (x), max_failures (x), and, once a
      password is on record, password_due_at (d, Unix time).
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
