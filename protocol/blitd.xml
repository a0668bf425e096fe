<?xml version="1.0" encoding="UTF-8"?>
<protocol name="blitd" version="1">
  <doc>
    A client talks to blitd over a SOCK_SEQPACKET Unix socket. The packets of each direction, joined,
    are one stream of messages, so a message may span packets. All fields are little-endian.

    A message is a u32 size in bytes (header included, a multiple of 4), a u32 opcode, and its fields
    in order. A `string` is a u32 length that counts a final NUL, then UTF-8 with that NUL. `bytes`
    are a u32 length, then the bytes. Both are padded with zeros to a multiple of 4. A reader ignores
    whatever follows the fields it knows, and a client ignores events it does not know.

    A primitive starts with a u32 whose low 8 bits are its opcode and whose high 24 bits are its
    length in 4-byte words, header included. A `coord` is 24.8 fixed point and a `number` is 16.16.
    A `color` is 0xAARRGGBB with straight alpha. A `time` is 64-bit signed nanoseconds.

    Requests that edit join the connection's open transaction, which `commit` applies whole or not at
    all. After the first bad one the rest are skipped, and the commit is answered by `refused`.
    Requests with a `serial` are answered under that serial, and a refused query leaves the
    transaction alone. The client chooses serials and ids; 0 is neither.
  </doc>

  <limit name="packet" value="65536">Bytes in a packet.</limit>
  <limit name="message" value="16777216">Bytes in a message.</limit>
  <limit name="id" value="1048575">The highest id.</limit>
  <limit name="name" value="255">Bytes in a name or pattern.</limit>
  <limit name="string" value="65536">Bytes in a string property.</limit>
  <limit name="side" value="16384">Pixels along a side of a surface.</limit>
  <limit name="depth" value="32">Levels of the object tree.</limit>

  <format name="XRGB8888" code="XR24" bits="32" red="0xff0000" green="0xff00" blue="0xff"/>
  <format name="ARGB8888" code="AR24" bits="32" red="0xff0000" green="0xff00" blue="0xff" alpha="0xff000000"/>
  <format name="RGB565" code="RG16" bits="16" red="0xf800" green="0x7e0" blue="0x1f"/>

  <enum name="error">
    <doc>Why a request was refused.</doc>
    <entry name="malformed" value="1">The bytes do not follow the protocol.</entry>
    <entry name="version" value="2">The daemon does not speak this version or know this request.</entry>
    <entry name="invalid" value="3">A value is out of range or does not suit its target.</entry>
    <entry name="not_found" value="4">An id, name or output does not exist.</entry>
    <entry name="state" value="5">The request is not possible now.</entry>
    <entry name="limit" value="6">A stated limit would be passed.</entry>
    <entry name="memory" value="7">The daemon is out of memory or descriptors.</entry>
    <entry name="permission" value="8">The user may not do this.</entry>
  </enum>

  <enum name="kind">
    <doc>What an id stands for. All but `surface` are objects.</doc>
    <entry name="surface" value="0">Pixels.</entry>
    <entry name="sprite" value="1">Shows a surface.</entry>
    <entry name="box" value="2">A rectangle of one colour.</entry>
    <entry name="group" value="3">Moves, clips, hides and fades its children.</entry>
  </enum>

  <enum name="blend">
    <doc>How new pixels combine with those under them.</doc>
    <entry name="over" value="0">Porter-Duff over.</entry>
    <entry name="copy" value="1">Replace, alpha included.</entry>
  </enum>

  <enum name="keep">
    <doc>How long a resource lives.</doc>
    <entry name="off" value="0">Until its connection ends.</entry>
    <entry name="restart" value="1">Until removed or the machine stops.</entry>
    <entry name="reboot" value="2">Until removed.</entry>
  </enum>

  <enum name="stage" flags="true">
    <doc>The answers that a commit asks for. A refusal is always sent.</doc>
    <entry name="applied" value="1">It is part of the scene.</entry>
    <entry name="shown" value="2">It is on every screen, or there is none to show it.</entry>
  </enum>

  <enum name="unlock" flags="true">
    <doc>Options of `unlock`.</doc>
    <entry name="last" value="1">No lock follows soon: free the shared memory at the commit.</entry>
  </enum>

  <enum name="source">
    <doc>What a screenshot reads.</doc>
    <entry name="picture" value="0">The upright picture at its logical size, as XRGB8888.</entry>
    <entry name="scanout" value="1">The displayed buffer, with its own pitch and format.</entry>
  </enum>

  <enum name="output_state">
    <doc>Whether an output shows anything.</doc>
    <entry name="active" value="0">It shows the scene.</entry>
    <entry name="paused" value="1">Another program or console has the display.</entry>
    <entry name="lost" value="2">It is unplugged, and keeps its size.</entry>
  </enum>

  <type name="int" words="1">A signed integer.</type>
  <type name="number" words="1">16.16 fixed point.</type>
  <type name="switch" words="1">0 or 1.</type>
  <type name="enum" words="1">An entry of the property's enumeration.</type>
  <type name="color" words="1">0xAARRGGBB with straight alpha.</type>
  <type name="length" words="2">A 16.16 fraction of the parent, then a 24.8 offset.</type>
  <type name="point" words="4">Two lengths, x then y, as fractions of the object itself.</type>
  <type name="size" words="2">Width and height in pixels.</type>
  <type name="rect" words="4">x, y, width and height in pixels.</type>
  <type name="time" words="2">64-bit nanoseconds.</type>
  <type name="string" words="0">UTF-8 without a NUL.</type>
  <type name="object" words="1">The id of an object.</type>
  <type name="surface" words="1">The id of a surface.</type>

  <property id="0" name="x" type="length" of="object" default="0" animates="true">Where the anchor lies across the parent.</property>
  <property id="1" name="y" type="length" of="object" default="0" animates="true">Where the anchor lies down the parent.</property>
  <property id="2" name="z" type="int" of="object" default="0" animates="true">Order among siblings: higher is on top, and at equal z the newer.</property>
  <property id="3" name="width" type="length" of="object" animates="true">Unset, a sprite's is its picture's and any other's is its parent's.</property>
  <property id="4" name="height" type="length" of="object" animates="true">Unset, a sprite's is its picture's and any other's is its parent's.</property>
  <property id="5" name="anchor" type="point" of="object" default="0">The point of the object that x and y place.</property>
  <property id="6" name="visible" type="switch" of="object" default="1">Whether it and its children are painted.</property>
  <property id="7" name="opacity" type="number" of="object" default="1" min="0" max="1" animates="true">Multiplies into it and into each child.</property>
  <property id="8" name="parent" type="object" of="object">The object whose box it is placed in, and above which it is painted. Unset, it is top-level.</property>
  <property id="9" name="output" type="string" of="object">The output that a top-level object is placed on. Unset, the first.</property>
  <property id="10" name="clip" type="rect" of="object" animates="true">Nothing is painted outside this rectangle, measured from the object's top left.</property>
  <property id="11" name="keep" type="enum" enum="keep" of="object surface" default="0">How long it lives. What is kept needs a name or a parent.</property>
  <property id="12" name="surface" type="surface" of="sprite">The pixels it shows.</property>
  <property id="13" name="crop" type="rect" of="sprite" animates="true">The part of the surface it shows. Unset, all.</property>
  <property id="14" name="blend" type="enum" enum="blend" of="sprite box" default="0">How it combines with what is under it.</property>
  <property id="15" name="color" type="color" of="box" default="0xffffffff" animates="true">Its colour.</property>
  <property id="16" name="stroke" type="number" of="box" default="0" min="0" animates="true">Width of the outline, inside the box. 0 fills it.</property>

  <request id="0" name="hello">
    <doc>The first message. Answered by `welcome`, after an `output` event for each output.</doc>
    <field name="version" type="u32">The highest version that the client speaks.</field>
  </request>
  <request id="1" name="commit">
    <doc>Ends the transaction. If it is refused, its draft edits and new ids are discarded.</doc>
    <field name="serial" type="u32"/>
    <field name="stages" type="u32" enum="stage"/>
  </request>
  <request id="2" name="discard">
    <doc>Ends the transaction as a refusal would, with no answer. Open locks end too.</doc>
  </request>
  <request id="3" name="mark">
    <doc>Labels the requests that follow, up to the end of the transaction. A refusal repeats the label.</doc>
    <field name="mark" type="u32">Any number, such as a line of a script.</field>
  </request>
  <request id="4" name="create_surface">
    <doc>
      Makes a cleared surface. If the user has a surface of this name, the new one takes its name and
      its place in every object.
    </doc>
    <field name="id" type="u32"/>
    <field name="width" type="i32"/>
    <field name="height" type="i32"/>
    <field name="format" type="u32">A DRM fourcc.</field>
    <field name="name" type="string">Empty for none.</field>
  </request>
  <request id="5" name="create_screen">
    <doc>Like `create_surface`, with an output's size and its scanout buffer's pitch and format.</doc>
    <field name="id" type="u32"/>
    <field name="output" type="string">Empty for the first.</field>
    <field name="name" type="string">Empty for none.</field>
  </request>
  <request id="6" name="create_object">
    <doc>
      Makes a top-level object. If the user has an object of this name, that one is reset instead: its
      z, parent, age and children stay. Objects and surfaces have separate names.
    </doc>
    <field name="id" type="u32"/>
    <field name="kind" type="u32" enum="kind"/>
    <field name="name" type="string">Empty for none.</field>
  </request>
  <request id="7" name="find_surface">
    <doc>
      Gives a new id to the user's surface of this name. If another connection replaces or removes
      that surface before the commit, the commit is refused.
    </doc>
    <field name="id" type="u32"/>
    <field name="name" type="string"/>
  </request>
  <request id="8" name="find_object">
    <doc>Gives a new id to the user's object of this name.</doc>
    <field name="id" type="u32"/>
    <field name="name" type="string"/>
  </request>
  <request id="9" name="release">
    <doc>
      Frees an id when the transaction ends, even by a refusal; it can be used again after that. An
      object stays on screen. An unknown id is no error.
    </doc>
    <field name="id" type="u32"/>
  </request>
  <request id="10" name="remove">
    <doc>
      Removes an object and its children. A surface loses its name, and lives while objects use it.
      The id still needs `release`. Removing what is gone is no error.
    </doc>
    <field name="id" type="u32"/>
  </request>
  <request id="11" name="remove_matching">
    <doc>Removes the user's objects and surfaces whose names match.</doc>
    <field name="pattern" type="string">A shell pattern, as fnmatch(3) reads it.</field>
  </request>
  <request id="12" name="set">
    <doc>Sets a property.</doc>
    <field name="id" type="u32"/>
    <field name="property" type="u32"/>
    <field name="value" type="bytes">As the property's type describes.</field>
  </request>
  <request id="13" name="unset">
    <doc>Gives a property its default.</doc>
    <field name="id" type="u32"/>
    <field name="property" type="u32"/>
  </request>
  <request id="14" name="draw">
    <doc>Draws into the connection's draft of a surface. A clip lasts until the transaction ends.</doc>
    <field name="surface" type="u32"/>
    <field name="batch" type="bytes">Whole primitives.</field>
  </request>
  <request id="15" name="lock">
    <doc>
      Asks for the draft as shared memory, with every earlier batch drawn. Answered by `locked`. In a
      transaction that has already failed it is refused, with that failure.
    </doc>
    <field name="serial" type="u32"/>
    <field name="surface" type="u32"/>
  </request>
  <request id="16" name="unlock">
    <doc>Ends a lock and names what changed.</doc>
    <field name="surface" type="u32"/>
    <field name="flags" type="u32" enum="unlock"/>
    <field name="rects" type="bytes">Four i32 for each: x, y, width and height.</field>
  </request>
  <request id="17" name="frames">
    <doc>Starts or stops `frame` events, at once. A connection follows one output.</doc>
    <field name="every" type="u32">Refreshes between events. 0 stops them.</field>
    <field name="output" type="string">Empty for the first.</field>
  </request>
  <request id="18" name="status">
    <doc>Answered by an `output` event for each output, then `status`, then `done`.</doc>
    <field name="serial" type="u32"/>
  </request>
  <request id="19" name="list">
    <doc>
      Answered by an `entry` for each of the user's objects (parents before their children, siblings
      from the bottom up) and then each named surface, and then by `done`.
    </doc>
    <field name="serial" type="u32"/>
  </request>
  <request id="20" name="screenshot">
    <doc>Answered by `picture`. For administrators.</doc>
    <field name="serial" type="u32"/>
    <field name="source" type="u32" enum="source"/>
    <field name="output" type="string">Empty for the first.</field>
  </request>
  <request id="21" name="step">
    <doc>Moves the manual clock and makes one frame. Answered by `done`. For administrators.</doc>
    <field name="serial" type="u32"/>
    <field name="time" type="time"/>
  </request>

  <event id="0" name="welcome">
    <doc>The connection is ready.</doc>
    <field name="version" type="u32">The version that both sides speak.</field>
  </event>
  <event id="1" name="refused">
    <doc>A commit or query failed. With serial 0 the fault is fatal and the daemon hangs up.</doc>
    <field name="serial" type="u32"/>
    <field name="error" type="u32" enum="error"/>
    <field name="mark" type="u32">The `mark` in force at the bad request, or 0.</field>
    <field name="request" type="string">The name of the bad request or primitive.</field>
    <field name="field" type="string">Its bad field or property, or empty.</field>
    <field name="message" type="string">The cause and the fix, on one line.</field>
  </event>
  <event id="2" name="applied">
    <doc>A commit is part of the scene.</doc>
    <field name="serial" type="u32"/>
  </event>
  <event id="3" name="shown">
    <doc>A commit has reached the screen, or there is no screen to reach.</doc>
    <field name="serial" type="u32"/>
    <field name="visible" type="u32">0 if no output is active.</field>
    <field name="time" type="time">Of the flip, on CLOCK_MONOTONIC or the manual clock.</field>
  </event>
  <event id="4" name="done">
    <doc>Ends the answer to a query.</doc>
    <field name="serial" type="u32"/>
  </event>
  <event id="5" name="locked">
    <doc>
      The draft may be read and written. When `fresh`, this event is alone in its packet, which
      carries a sealed memfd to map in place of the surface's earlier one.
    </doc>
    <field name="serial" type="u32"/>
    <field name="fresh" type="u32"/>
    <field name="width" type="i32"/>
    <field name="height" type="i32"/>
    <field name="pitch" type="u32"/>
    <field name="format" type="u32"/>
  </event>
  <event id="6" name="picture">
    <doc>A screenshot. This event is alone in its packet, which carries a memfd with the pixels.</doc>
    <field name="serial" type="u32"/>
    <field name="width" type="i32"/>
    <field name="height" type="i32"/>
    <field name="pitch" type="u32"/>
    <field name="format" type="u32"/>
  </event>
  <event id="7" name="frame">
    <doc>The output has refreshed: the time to draw the next frame.</doc>
    <field name="sequence" type="u64">Counts the output's refreshes.</field>
    <field name="time" type="time"/>
    <field name="missed" type="u32">Events left out since the last, because either side was late.</field>
  </event>
  <event id="8" name="output">
    <doc>Describes an output, on connecting, when it changes, and in answer to `status`.</doc>
    <field name="serial" type="u32">0 unless it answers `status`.</field>
    <field name="state" type="u32" enum="output_state"/>
    <field name="x" type="i32"/>
    <field name="y" type="i32"/>
    <field name="width" type="i32">The logical size.</field>
    <field name="height" type="i32"/>
    <field name="pitch" type="u32">Of the scanout buffer.</field>
    <field name="format" type="u32"/>
    <field name="refresh" type="u32">In millihertz.</field>
    <field name="name" type="string"/>
    <field name="backend" type="string"/>
  </event>
  <event id="9" name="status">
    <doc>The daemon's counters.</doc>
    <field name="frames" type="u64">Flips so far.</field>
    <field name="pixels_composed" type="u64">Pixels painted so far.</field>
    <field name="wakeups" type="u64">Times the loop has woken.</field>
    <field name="fps" type="u32">Flips in the last second.</field>
    <field name="clients" type="u32"/>
    <field name="objects" type="u32"/>
    <field name="simd" type="string">The vector level in use.</field>
  </event>
  <event id="10" name="entry">
    <doc>An object or surface. A `value` event follows for each property that is set.</doc>
    <field name="kind" type="u32" enum="kind"/>
    <field name="depth" type="u32">0 for a top-level object or a surface.</field>
    <field name="x" type="i32">Where an object is, in pixels of the scene.</field>
    <field name="y" type="i32"/>
    <field name="width" type="i32"/>
    <field name="height" type="i32"/>
    <field name="format" type="u32">A surface's; 0 for an object.</field>
    <field name="name" type="string"/>
  </event>
  <event id="11" name="value">
    <doc>A property of the last `entry`.</doc>
    <field name="property" type="u32"/>
    <field name="value" type="bytes">As in `set`, but an object or surface is given by its name.</field>
  </event>

  <primitive id="0" name="clip">
    <doc>Replaces the clip for the primitives that follow.</doc>
    <field name="x" type="coord"/>
    <field name="y" type="coord"/>
    <field name="width" type="coord"/>
    <field name="height" type="coord"/>
  </primitive>
  <primitive id="1" name="unclip">
    <doc>Lifts the clip.</doc>
  </primitive>
  <primitive id="2" name="clear" paint="true">
    <doc>Paints everything inside the clip.</doc>
  </primitive>
  <primitive id="3" name="pixel" paint="true">
    <doc>One pixel.</doc>
    <field name="x" type="coord"/>
    <field name="y" type="coord"/>
  </primitive>
  <primitive id="4" name="hline" paint="true">
    <doc>A run of pixels to the right.</doc>
    <field name="x" type="coord"/>
    <field name="y" type="coord"/>
    <field name="length" type="coord"/>
  </primitive>
  <primitive id="5" name="vline" paint="true">
    <doc>A run of pixels downwards.</doc>
    <field name="x" type="coord"/>
    <field name="y" type="coord"/>
    <field name="length" type="coord"/>
  </primitive>
  <primitive id="6" name="line" paint="true">
    <doc>Bresenham's line, with both ends.</doc>
    <field name="x0" type="coord"/>
    <field name="y0" type="coord"/>
    <field name="x1" type="coord"/>
    <field name="y1" type="coord"/>
  </primitive>
  <primitive id="7" name="rect" paint="true">
    <doc>A rectangle.</doc>
    <field name="x" type="coord"/>
    <field name="y" type="coord"/>
    <field name="width" type="coord"/>
    <field name="height" type="coord"/>
    <field name="stroke" type="coord">Width of the outline, inside the rectangle. 0 fills it.</field>
  </primitive>
  <primitive id="8" name="blit">
    <doc>Pixels of a surface, which may be the one drawn into.</doc>
    <field name="surface" type="u32"/>
    <field name="x" type="coord"/>
    <field name="y" type="coord"/>
    <field name="crop_x" type="i32">The part to take, in pixels. What lies outside the surface is left out.</field>
    <field name="crop_y" type="i32"/>
    <field name="crop_width" type="i32"/>
    <field name="crop_height" type="i32"/>
    <field name="blend" type="u8" enum="blend"/>
    <field name="opacity" type="u8"/>
    <field name="flags" type="u16">0.</field>
  </primitive>

  <paint>
    <doc>The fields with which every painted primitive starts.</doc>
    <field name="color" type="color"/>
    <field name="blend" type="u8" enum="blend"/>
    <field name="reserved" type="u8">0.</field>
    <field name="flags" type="u16">0.</field>
  </paint>
</protocol>
