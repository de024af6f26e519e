# Made from the routes and types by `make openapi`. Edit those, not this.
openapi: '3.1.0'
info:
  title: Rollbridge
  version: '0.4.0'
  description: |-
    Dice for virtual tabletops, with a signed record of every roll.

    The host creates a table, and its GM adds seats. A seat's link, `…/table#TABLE.TOKEN`, holds the table's id and the seat's token. Send the token, or the host key, as `Authorization: Bearer …`.

    The examples come from one made-up game. A program must use its own table's id, seats and seqs.

    In a request, an unknown field is an error. In a reply, a field without a value is left out and is never `null`; pass over fields, kinds and frames that you don't know. Every error is a `Failure`. Besides those listed with each route, an unknown path gets 404 `not_found`, and a wrong method 405 `method_not_allowed`.

    The browser's pages, the JavaScript library and the Foundry and Roll20 downloads are files, and are not listed here.
  license:
    name: MIT
    identifier: MIT
servers:
- url: .
  description: The service that this document came from.
- url: http://127.0.0.1:8765
  description: A service on this computer.
tags:
- name: Tables and seats
- name: Invites
- name: Rolls and records
- name: Sheets
- name: Calls and initiative
- name: Macros and roll tables
- name: Sharing
- name: Organisers
- name: Systems
- name: Service
paths:
  /v1/tables:
    post:
      operationId: create_table
      tags:
      - Tables and seats
      summary: Create a table
      description: The reply holds the token and the link of its first GM. With an `id`, the request is safe to resend.
      security:
      - hostKey: []
      - organiserKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewTable'
            examples:
              '1':
                summary: A table and its GM
                value:
                  name: Friday night
                  gm: Ines
      responses:
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grant'
              examples:
                '1':
                  $ref: '#/components/examples/create_table_1'
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grant'
              examples:
                '1':
                  $ref: '#/components/examples/create_table_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '409':
          description: |-
            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_limit`: The organiser has as many tables as the host allows, or the service as many organisers as it may.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_limit:
                  $ref: '#/components/examples/table_limit'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    get:
      operationId: list_tables
      tags:
      - Tables and seats
      summary: List the tables and their seats
      description: An organiser gets only those that they made.
      security:
      - hostKey: []
      - organiserKey: []
      parameters:
      - name: after
        in: query
        required: false
        allowEmptyValue: true
        description: The last page's `next`.
        schema:
          type: string
          maxLength: 32
          pattern: ^[0-9a-f]*$
          default: ''
      - name: limit
        in: query
        required: false
        allowEmptyValue: true
        description: How many tables; more than 100 means 100.
        schema:
          type: integer
          minimum: 1
          maximum: 9007199254740991
          default: 100
          format: int64
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TableList'
              examples:
                '1':
                  $ref: '#/components/examples/list_tables_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}:
    get:
      operationId: read_table
      tags:
      - Tables and seats
      summary: Read a table, its seats and your pending commit
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TableInfo'
              examples:
                '1':
                  $ref: '#/components/examples/read_table_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    delete:
      operationId: delete_table
      tags:
      - Tables and seats
      summary: Delete a table and all its data
      security:
      - hostKey: []
      - organiserKey: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '204':
          description: Done.
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/seats:
    post:
      operationId: add_seat
      tags:
      - Tables and seats
      summary: Add a seat
      description: A GM may add any. Whoever holds an invite may add one of its role, under a name that no seat has; a refusal
        spends none of its uses. With an `id`, the request is safe to resend.
      security:
      - seatToken: []
      - inviteToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSeat'
            examples:
              '1':
                summary: A player
                value:
                  name: Tom
                  role: player
              '2':
                summary: Safe to resend
                description: The `id` is made up. Choose a random one for each new request, and keep it only to resend that
                  request.
                value:
                  name: Tom
                  role: player
                  id: '5f0c1d7e-3b52-4a86-9d41-c27e80b6a913'
      responses:
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grant'
              examples:
                '1':
                  $ref: '#/components/examples/add_seat_1'
                '2':
                  $ref: '#/components/examples/add_seat_2'
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grant'
              examples:
                '1':
                  $ref: '#/components/examples/add_seat_1'
                '2':
                  $ref: '#/components/examples/add_seat_2'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '409':
          description: |-
            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `name_taken`: A seat at the table has that name already.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                name_taken:
                  $ref: '#/components/examples/name_taken'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/seats/{seat}/token:
    post:
      operationId: relink_seat
      tags:
      - Tables and seats
      summary: Replace a seat's token and link
      description: That seat, a GM or the host may do so. The old token stops working at once, and its sockets leave the table.
        With an `id`, the request is safe to resend, and a seat that replaced its own link resends it with the old token.
      security:
      - seatToken: []
      - hostKey: []
      - organiserKey: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seat'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewLink'
            examples:
              '1':
                summary: A new link
                value: {}
      responses:
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grant'
              examples:
                '1':
                  $ref: '#/components/examples/relink_seat_1'
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grant'
              examples:
                '1':
                  $ref: '#/components/examples/relink_seat_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: '`id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/seats/{seat}:
    delete:
      operationId: remove_seat
      tags:
      - Tables and seats
      summary: Remove a seat
      description: A GM or the host may remove it. Its sockets leave the table, on every process.
      security:
      - seatToken: []
      - hostKey: []
      - organiserKey: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seat'
      responses:
        '204':
          description: Done.
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `table_ended`: The table has ended, and is read-only.

            `last_gm`: A table's last GM cannot be removed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_ended:
                  $ref: '#/components/examples/table_ended'
                last_gm:
                  $ref: '#/components/examples/last_gm'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/invites:
    post:
      operationId: make_invite
      tags:
      - Invites
      summary: Make an invite
      description: Only a GM may. Its link opens a page that asks for a name, and its token can do nothing but add a seat.
        With an `id`, the request is safe to resend.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewInvite'
            examples:
              '1':
                summary: For five players
                value:
                  uses: 5
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InviteGrant'
              examples:
                '1':
                  $ref: '#/components/examples/make_invite_1'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InviteGrant'
              examples:
                '1':
                  $ref: '#/components/examples/make_invite_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '409':
          description: |-
            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    get:
      operationId: list_invites
      tags:
      - Invites
      summary: List the invites that can still admit someone
      description: For a GM.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InviteList'
              examples:
                '1':
                  $ref: '#/components/examples/list_invites_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/invites/{invite}:
    delete:
      operationId: withdraw_invite
      tags:
      - Invites
      summary: Withdraw an invite
      description: For a GM. Those who have joined with it keep their seats.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/invite'
      responses:
        '204':
          description: Done.
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/qr:
    post:
      operationId: draw_qr_code
      tags:
      - Invites
      summary: Draw a link as a QR code
      description: For a GM's page, which may know a better address for an invite than the service does. Nothing is stored.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QrRequest'
            examples:
              '1':
                summary: An address
                value:
                  text: http://127.0.0.1:8765
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QrCode'
              examples:
                '1':
                  $ref: '#/components/examples/draw_qr_code_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/rolls:
    post:
      operationId: roll
      tags:
      - Rolls and records
      summary: Roll
      description: |-
        For a fair roll, read the table, and send its `you.commit` with a random `nonce`. The reply's `record.next` is the commit for the next roll, which needs a new nonce. Without the two, the host could have chosen the dice.

        A GM or a player may roll. A resend of the same request gets the first entry again, with 200. A refused roll spends no seed. With `witnessed`, the reply may take up to 2 seconds, and the record before the roll is its intent.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RollRequest'
            examples:
              '1':
                summary: A fair roll, with a commit and a nonce
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: /r 2d20kh1 + 5 [Stealth]
                  system: roll20
                  commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
                  nonce: '66114ba6a3b62f1953d0456123356f27'
              '2':
                summary: 'Server-seeded: the host could choose the dice'
                value:
                  formula: '4d6dl1'
                  system: roll20
              '3':
                summary: Witnessed
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: '1d20 + 3'
                  system: roll20
                  commit: '5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee'
                  nonce: '04136f46c01da6878394d244e6b769ff'
                  witnessed: true
              '4':
                summary: Hidden, as its roller sees it
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: '1d20 + 7'
                  system: roll20
                  purpose: the troll's attack
                  visibility: gm
                  commit: cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584
                  nonce: '682d019a73b514455c567af3531fd819'
              '5':
                summary: With dice to choose, by keep
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: VaHV 12 keep choose
                  system: middens
                  data:
                    Valorous: 3
                    Hardened Violence: 1
                  commit: '5f0ad81946a944f90f61afe91e9ccf68a2ac1d6b726e764800c2194a2e409a7c'
                  nonce: '7d6c77eb49d42bb10a43972800cdb9ea'
              '6':
                summary: Hidden, with effects to apply; put Mara's viscounts sheet first
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: resist Gambling
                  system: viscounts
                  character: Mara
                  visibility: gm
                  commit: d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649
                  nonce: '2d72a858a62cc514c461d4b007c831b5'
              '7':
                summary: A whole macro
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
                  system: roll20-macro
                  data:
                    Bonus: 4
                  commit: '8f6107b4f0ed43926e4f03111cc6aa6d9e19a3bf927102ea0ae0d2089266501f'
                  nonce: '68f76fb74b57252510d13bc71187aa7e'
              '8':
                summary: A draw; put the roll table Loot first
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: '1t[Loot]'
                  system: roll20-macro
                  commit: '792a3ab8432accaaba9fad06d2315bde802f95a39cc42b483343e2124177b82c'
                  nonce: '9f609b2419eeddd71cd33220f93d858c'
              '9':
                summary: Hidden, but for its total
                description: The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random
                  nonce.
                value:
                  formula: '1d20 + 7'
                  system: roll20
                  purpose: the troll's claw
                  visibility: gm
                  commit: d4398278f9387a2925690737783b14952658775da260c5bb28d8a32688b8c90e
                  nonce: '40c78f2911bf5d25b156731b882a00f3'
                  show: total
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/roll_1'
                '2':
                  $ref: '#/components/examples/roll_2'
                '3':
                  $ref: '#/components/examples/roll_3'
                '4':
                  $ref: '#/components/examples/roll_4'
                '5':
                  $ref: '#/components/examples/roll_5'
                '6':
                  $ref: '#/components/examples/roll_6'
                '7':
                  $ref: '#/components/examples/roll_7'
                '8':
                  $ref: '#/components/examples/roll_8'
                '9':
                  $ref: '#/components/examples/roll_9'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/roll_1'
                '2':
                  $ref: '#/components/examples/roll_2'
                '3':
                  $ref: '#/components/examples/roll_3'
                '4':
                  $ref: '#/components/examples/roll_4'
                '5':
                  $ref: '#/components/examples/roll_5'
                '6':
                  $ref: '#/components/examples/roll_6'
                '7':
                  $ref: '#/components/examples/roll_7'
                '8':
                  $ref: '#/components/examples/roll_8'
                '9':
                  $ref: '#/components/examples/roll_9'
        '400':
          description: |-
            `bad_request`: The request is malformed, has an unknown field, or breaks a rule. The message says which.

            `visibility_needed`: The roll reads a private sheet, and the request gives no `visibility`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
                visibility_needed:
                  $ref: '#/components/examples/visibility_needed'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `commit_spent`: That is not the seat's pending commit; `commit` is. Never roll again without asking the user.

            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `already_answered`: This seat has answered that call, and may do so only once.

            `call_closed`: The call was closed before this seat answered it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                commit_spent:
                  $ref: '#/components/examples/commit_spent'
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                already_answered:
                  $ref: '#/components/examples/already_answered'
                call_closed:
                  $ref: '#/components/examples/call_closed'
        '413':
          $ref: '#/components/responses/too_large'
        '422':
          $ref: '#/components/responses/bad_formula'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/records:
    get:
      operationId: find_records
      tags:
      - Rolls and records
      summary: Read or search the records
      description: One page looks through at most 5,000 records, so follow `next` until it is absent.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - name: after
        in: query
        required: false
        allowEmptyValue: true
        description: Only records past this seq.
        schema:
          type: integer
          minimum: -1
          maximum: 9007199254740991
          default: -1
          format: int64
      - name: before
        in: query
        required: false
        allowEmptyValue: true
        description: Only records before this seq.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
      - name: limit
        in: query
        required: false
        allowEmptyValue: true
        description: How many entries; more than 500 means 500.
        schema:
          type: integer
          minimum: 1
          maximum: 9007199254740991
          default: 500
          format: int64
      - name: order
        in: query
        required: false
        allowEmptyValue: true
        description: Which come first.
        schema:
          type: string
          enum:
          - newest
          - oldest
          default: oldest
      - name: since
        in: query
        required: false
        allowEmptyValue: true
        description: From this time, in Unix milliseconds.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
      - name: until
        in: query
        required: false
        allowEmptyValue: true
        description: Before this time, in Unix milliseconds.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
      - name: seat
        in: query
        required: false
        allowEmptyValue: true
        description: The id of the seat that the record names.
        schema:
          type: string
          maxLength: 100
      - name: character
        in: query
        required: false
        allowEmptyValue: true
        description: Rolls for, and edits of, this sheet; in any case.
        schema:
          type: string
          maxLength: 100
      - name: visibility
        in: query
        required: false
        allowEmptyValue: true
        description: Rolls of this visibility.
        schema:
          type: string
          enum:
          - blind
          - gm
          - public
      - name: q
        in: query
        required: false
        allowEmptyValue: true
        description: Rolls that have all these words in their formula, label, purpose, character or roller's name.
        schema:
          type: string
          maxLength: 500
      - name: kind
        in: query
        required: false
        allowEmptyValue: true
        description: Records of these kinds, with commas between, as in `roll,reveal`.
        schema:
          type: string
          maxLength: 100
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page'
              examples:
                '1':
                  $ref: '#/components/examples/find_records_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/log:
    get:
      operationId: export_log
      tags:
      - Rolls and records
      summary: Export the log
      description: The reply is JSON Lines, with one record on each line from seq 0. It is the same for every seat, because
        hidden rolls are sealed in it.
      security:
      - seatToken: []
      - hostKey: []
      - organiserKey: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/x-ndjson:
              schema:
                type: string
              examples:
                '1':
                  $ref: '#/components/examples/export_log_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/records/{seq}/receipt:
    get:
      operationId: read_receipt
      tags:
      - Rolls and records
      summary: Get the receipt of a roll
      description: A hidden roll stays sealed in it until it is revealed.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seq'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
              examples:
                '1':
                  $ref: '#/components/examples/read_receipt_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/records/{seq}/reveal:
    post:
      operationId: reveal
      tags:
      - Rolls and records
      summary: Reveal a hidden roll, a sealed target or a private sheet
      description: |-
        A GM may reveal any roll, and a player their own `gm` roll. The entry's text says how many other hidden rolls the roller made in the minutes around it.

        For a call or a private sheet, only a GM may, and the entry is an `unseal` record. The seq of a sheet's version opens it and every earlier one, notes included. If it is the present version, the sheet is public from then on.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seq'
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/reveal_1'
                '2':
                  $ref: '#/components/examples/reveal_2'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/reveal_1'
                '2':
                  $ref: '#/components/examples/reveal_2'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `not_hidden`: The record is not a hidden roll, a call with a sealed target, or a private sheet.

            `sheet_exists`: The name is taken, by a sheet that differs in case or by one that `new` would replace.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                not_hidden:
                  $ref: '#/components/examples/not_hidden'
                sheet_exists:
                  $ref: '#/components/examples/sheet_exists'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/records/{seq}/keep:
    post:
      operationId: keep
      tags:
      - Rolls and records
      summary: Choose the dice of a pending roll
      description: The roller or a GM may choose, and only once.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seq'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeepRequest'
            examples:
              '1':
                summary: The first and the third
                value:
                  dice:
                  - 0
                  - 2
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/keep_1'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/keep_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `table_ended`: The table has ended, and is read-only.

            `not_pending`: The record is not a roll that waits for a choice of dice.

            `already_kept`: Other dice were kept for this roll.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_ended:
                  $ref: '#/components/examples/table_ended'
                not_pending:
                  $ref: '#/components/examples/not_pending'
                already_kept:
                  $ref: '#/components/examples/already_kept'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/records/{seq}/apply:
    post:
      operationId: apply
      tags:
      - Rolls and records
      summary: Apply a hidden roll's effects to its character's sheet
      description: 'Only a GM may. The entry is a `sheet` record whose `applies` is the roll''s seq, and every seat sees the
        change. For a private sheet it is a `privatesheet` record. A roll is applied once: any later request, by any GM, gets
        that first entry with 200.'
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seq'
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/apply_1'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/apply_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `cannot_apply`: The record is not a hidden roll with effects, or they no longer fit its character's sheet.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                cannot_apply:
                  $ref: '#/components/examples/cannot_apply'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/stats:
    get:
      operationId: read_stats
      tags:
      - Rolls and records
      summary: Count each seat's faces, and test them against a fair die
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stats'
              examples:
                '1':
                  $ref: '#/components/examples/read_stats_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/end:
    post:
      operationId: end_table
      tags:
      - Rolls and records
      summary: End a table
      description: A GM may end it, and so may the host, but not with `reveal_all`. The table is then read-only, except for
        reveals and new links.
      security:
      - seatToken: []
      - hostKey: []
      - organiserKey: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EndRequest'
            examples:
              '1':
                summary: Hidden rolls stay hidden
                value: {}
              '2':
                summary: Every hidden roll is revealed
                value:
                  reveal_all: true
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/end_table_1'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/end_table_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/sheets:
    get:
      operationId: list_sheets
      tags:
      - Sheets
      summary: List the sheets
      description: With neither parameter it gives all of them, oldest first, and the private ones last. With either it gives
        a page, in name order. A private sheet is listed only for the GMs and its owner.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - name: after
        in: query
        required: false
        allowEmptyValue: true
        description: 'Only names past this one: the last page''s `next`.'
        schema:
          type: string
          maxLength: 100
      - name: limit
        in: query
        required: false
        allowEmptyValue: true
        description: How many sheets, at most.
        schema:
          type: integer
          minimum: 1
          maximum: 9007199254740991
          format: int64
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SheetList'
              examples:
                '1':
                  $ref: '#/components/examples/list_sheets_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/sheets/{name}:
    get:
      operationId: read_sheet
      tags:
      - Sheets
      summary: Read a sheet
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/name'
      - name: owner
        in: query
        required: false
        allowEmptyValue: true
        description: Its owner's seat id. Only a `shadowed` sheet needs it.
        schema:
          type: string
          maxLength: 100
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SheetInfo'
              examples:
                '1':
                  $ref: '#/components/examples/read_sheet_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    put:
      operationId: put_sheet
      tags:
      - Sheets
      summary: Create or replace a sheet
      description: Any GM or player may create one; its owner or a GM may replace it. A sheet that breaks a rule of the table's
        system gets 400. To a seat that may not see it, a private sheet does not exist, and its name is free.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/name'
      - name: owner
        in: query
        required: false
        allowEmptyValue: true
        description: Its owner's seat id. Only a `shadowed` sheet needs it.
        schema:
          type: string
          maxLength: 100
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SheetRequest'
            examples:
              '1':
                summary: A new sheet, at a roll20 or foundry table
                value:
                  values:
                    hp: 31
                    dex: 3
                    skills:
                      stealth: 5
                  notes: Owes the ferryman.
                  new: true
              '2':
                summary: A new sheet, at a middens table
                value:
                  values:
                    level: 1
                    Valorous: 3
                    Hardened Violence: 1
                    hp: 12
                  new: true
              '3':
                summary: A viscounts sheet, which replaces any of that name
                value:
                  values:
                    Spirit: 0
                    vice.Gambling: 3
                    hp: 12
              '4':
                summary: A private sheet
                value:
                  values:
                    hp: 84
                    claw: 7
                  new: true
                  private: true
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SheetInfo'
              examples:
                '1':
                  $ref: '#/components/examples/put_sheet_1'
                '2':
                  $ref: '#/components/examples/put_sheet_2'
                '3':
                  $ref: '#/components/examples/put_sheet_3'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `sheet_exists`: The name is taken, by a sheet that differs in case or by one that `new` would replace.

            `sheet_changed`: The sheet has changed since the `seq` that was sent.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                sheet_exists:
                  $ref: '#/components/examples/sheet_exists'
                sheet_changed:
                  $ref: '#/components/examples/sheet_changed'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    delete:
      operationId: delete_sheet
      tags:
      - Sheets
      summary: Delete a sheet
      description: Its owner or a GM may delete it.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/name'
      - name: owner
        in: query
        required: false
        allowEmptyValue: true
        description: Its owner's seat id. Only a `shadowed` sheet needs it.
        schema:
          type: string
          maxLength: 100
      responses:
        '204':
          description: Done.
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: '`table_ended`: The table has ended, and is read-only.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/sheets/{name}/changes:
    post:
      operationId: change_value
      tags:
      - Sheets
      summary: Change one number on a sheet
      description: Its owner or a GM may. The change is made to the sheet as it then is, so two at once both count. With an
        `id`, the request is safe to resend.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/name'
      - name: owner
        in: query
        required: false
        allowEmptyValue: true
        description: Its owner's seat id. Only a `shadowed` sheet needs it.
        schema:
          type: string
          maxLength: 100
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ValueChange'
            examples:
              '1':
                summary: Seven damage
                value:
                  value: hp
                  by: -7
                  limit: 0
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SheetInfo'
              examples:
                '1':
                  $ref: '#/components/examples/change_value_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/calls:
    post:
      operationId: make_call
      tags:
      - Calls and initiative
      summary: Call for a roll
      description: Only a GM may. Each seat that is called may answer once, with a roll whose `call` is this entry's seq.
        In the two games, a target that is not sealed is written into the record's `formula`. A sealed one is opened by revealing
        the call's record.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CallRequest'
            examples:
              '1':
                summary: Every player, against a sealed target
                value:
                  purpose: Perception
                  formula: '1d20 + 2'
                  target: 15
                  sealed: true
                  system: roll20
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/make_call_1'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/make_call_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '413':
          $ref: '#/components/responses/too_large'
        '422':
          $ref: '#/components/responses/bad_formula'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    get:
      operationId: list_calls
      tags:
      - Calls and initiative
      summary: List the calls that are open
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CallList'
              examples:
                '1':
                  $ref: '#/components/examples/list_calls_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/calls/{call}:
    get:
      operationId: read_call
      tags:
      - Calls and initiative
      summary: Read who has answered a call, and who has passed
      description: A seat is told only what follows from the entries that it may see.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/call'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CallInfo'
              examples:
                '1':
                  $ref: '#/components/examples/read_call_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/calls/{call}/close:
    post:
      operationId: close_call
      tags:
      - Calls and initiative
      summary: Close a call
      description: Only a GM may. It then takes no more answers.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/call'
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/close_call_1'
        '200':
          description: 'It was done before: this is the first answer.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entry'
              examples:
                '1':
                  $ref: '#/components/examples/close_call_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: '`table_ended`: The table has ended, and is read-only.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/initiative:
    get:
      operationId: read_initiative
      tags:
      - Calls and initiative
      summary: Read the order of the fight, its round and its turn
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Initiative'
              examples:
                '1':
                  $ref: '#/components/examples/read_initiative_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    post:
      operationId: change_initiative
      tags:
      - Calls and initiative
      summary: Start a fight, change its order, or end it
      description: Only a GM may. With an `id`, the request is safe to resend.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InitiativeRequest'
            examples:
              '1':
                summary: A new fight, with given scores
                value:
                  add:
                  - name: Mara
                    score: 17
                  - name: Lurker
                    score: 9
                    hidden: true
                  start: true
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Initiative'
              examples:
                '1':
                  $ref: '#/components/examples/change_initiative_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `id_reused`: The caller used this id for a different request, or for a link that cannot be shown again.

            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `no_fight`: No fight is under way.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                id_reused:
                  $ref: '#/components/examples/id_reused'
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                no_fight:
                  $ref: '#/components/examples/no_fight'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/initiative/preview:
    post:
      operationId: preview_initiative
      tags:
      - Calls and initiative
      summary: Learn which rolls give everyone's initiative
      description: For a GM. Nothing is rolled or stored. Make each roll as any other, and then add its combatants to the
        order.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InitiativePreviewRequest'
            examples:
              '1':
                summary: Three monsters
                value:
                  entrants:
                  - name: Goblin
                    count: 2
                    bonus: 2
                  - name: Lurker
                    hidden: true
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InitiativePreview'
              examples:
                '1':
                  $ref: '#/components/examples/preview_initiative_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '413':
          $ref: '#/components/responses/too_large'
        '422':
          $ref: '#/components/responses/bad_formula'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/initiative/turn:
    post:
      operationId: pass_turn
      tags:
      - Calls and initiative
      summary: Pass the turn on, or back
      description: Only a GM may. A hidden combatant's turn makes no record, and nobody else learns of it.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TurnRequest'
            examples:
              '1':
                summary: To a hidden combatant
                value: {}
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Initiative'
              examples:
                '1':
                  $ref: '#/components/examples/pass_turn_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `no_fight`: No fight is under way.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                no_fight:
                  $ref: '#/components/examples/no_fight'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/preview:
    post:
      operationId: preview_roll
      tags:
      - Macros and roll tables
      summary: Learn how to roll a typed or pasted text
      description: The answer gives the system that reads the text, and the questions that it asks. Once it asks none, a text
        that cannot be rolled is refused as its roll would be. Nothing is rolled or stored.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PreviewRequest'
            examples:
              '1':
                summary: A macro that asks a question
                value:
                  formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
              examples:
                '1':
                  $ref: '#/components/examples/preview_roll_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '413':
          $ref: '#/components/responses/too_large'
        '422':
          $ref: '#/components/responses/bad_formula'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/macros:
    get:
      operationId: list_macros
      tags:
      - Macros and roll tables
      summary: List this seat's saved macros, and the table's
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedMacroList'
              examples:
                '1':
                  $ref: '#/components/examples/list_macros_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/macros/{macro}:
    put:
      operationId: put_macro
      tags:
      - Macros and roll tables
      summary: Save a macro
      description: A GM or a player may save one for their own seat, which no other seat sees. A GM may save a `shared` one.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/macro'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SavedMacroRequest'
            examples:
              '1':
                summary: A seat's own
                value:
                  formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
                  new: true
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedMacro'
              examples:
                '1':
                  $ref: '#/components/examples/put_macro_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `macro_exists`: The name is taken, by a different macro that `new` would replace.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                macro_exists:
                  $ref: '#/components/examples/macro_exists'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    delete:
      operationId: delete_macro
      tags:
      - Macros and roll tables
      summary: Delete a saved macro
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/macro'
      - name: shared
        in: query
        required: false
        allowEmptyValue: true
        description: The table's, and not this seat's own.
        schema:
          type: boolean
          default: false
      responses:
        '204':
          description: Done.
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: '`table_ended`: The table has ended, and is read-only.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/rolltables:
    get:
      operationId: list_roll_tables
      tags:
      - Macros and roll tables
      summary: List the roll tables
      description: To draw from one, roll `1t[NAME]` with the system `roll20-macro` or `foundry-macro`.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RollTableList'
              examples:
                '1':
                  $ref: '#/components/examples/list_roll_tables_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/rolltables/{rolltable}:
    get:
      operationId: read_roll_table
      tags:
      - Macros and roll tables
      summary: Read a roll table
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/rolltable'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RollTableInfo'
              examples:
                '1':
                  $ref: '#/components/examples/read_roll_table_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    put:
      operationId: put_roll_table
      tags:
      - Macros and roll tables
      summary: Create or replace a roll table
      description: For a GM. The body may have 1 MiB, and the roll table 256 KiB as it is stored. A deck that is changed starts
        whole.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/rolltable'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RollTableRequest'
            examples:
              '1':
                summary: A deck, by weights
                value:
                  rows:
                  - text: A silver ring
                  - text: '[[2d6]] coppers'
                    weight: 3
                  deck: true
                  new: true
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RollTableInfo'
              examples:
                '1':
                  $ref: '#/components/examples/put_roll_table_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.

            `rolltable_exists`: The name is taken, by a different roll table that `new` would replace.

            `rolltable_changed`: The roll table has changed since the `seq` that was sent.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
                rolltable_exists:
                  $ref: '#/components/examples/rolltable_exists'
                rolltable_changed:
                  $ref: '#/components/examples/rolltable_changed'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    delete:
      operationId: delete_roll_table
      tags:
      - Macros and roll tables
      summary: Delete a roll table
      description: For a GM.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/rolltable'
      responses:
        '204':
          description: Done.
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: '`table_ended`: The table has ended, and is read-only.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/rolltables/{rolltable}/reshuffle:
    post:
      operationId: reshuffle_deck
      tags:
      - Macros and roll tables
      summary: Put every drawn row back into a deck
      description: For a GM. With `after`, the seq of the last record that you saw, the request is safe to resend.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/rolltable'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReshuffleRequest'
            examples:
              '1':
                summary: Whole again
                value: {}
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RollTableInfo'
              examples:
                '1':
                  $ref: '#/components/examples/reshuffle_deck_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '409':
          description: |-
            `table_full`: The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.

            `table_ended`: The table has ended, and is read-only.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_full:
                  $ref: '#/components/examples/table_full'
                table_ended:
                  $ref: '#/components/examples/table_ended'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/files/rolltables:
    post:
      operationId: read_roll_table_file
      tags:
      - Macros and roll tables
      summary: Read the roll tables in a file or a pasted text
      description: For a GM or a player. The body is the file itself, of up to 8 MiB. Nothing is stored, so `PUT` each roll
        table afterwards. A file that cannot be read gets 400, with a message that names its line.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - name: file
        in: query
        required: false
        allowEmptyValue: true
        description: The file's name, which can tell its format and name it.
        schema:
          type: string
          maxLength: 500
      - name: name
        in: query
        required: false
        allowEmptyValue: true
        description: The name to give a roll table.
        schema:
          type: string
          maxLength: 100
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            examples:
              '1':
                value: |
                  d6 Weather
                  1-4 Clear
                  5 Rain
                  6 Fog
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RollTableImport'
              examples:
                '1':
                  $ref: '#/components/examples/read_roll_table_file_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/files/character:
    post:
      operationId: read_character_file
      tags:
      - Macros and roll tables
      summary: Read the character in a file
      description: For a GM or a player. The body is the file itself, of up to 8 MiB. The values are named as the table's
        system names them, and the file's secret parts are left out. Nothing is stored, so `PUT` the sheet afterwards.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - name: file
        in: query
        required: false
        allowEmptyValue: true
        description: The file's name, which can tell its format and name it.
        schema:
          type: string
          maxLength: 500
      - name: name
        in: query
        required: false
        allowEmptyValue: true
        description: The name to give a roll table.
        schema:
          type: string
          maxLength: 100
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            examples:
              '1':
                value: '{"name": "Mara", "dex": 3}'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CharacterImport'
              examples:
                '1':
                  $ref: '#/components/examples/read_character_file_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/records/{seq}/proof:
    get:
      operationId: make_proof_link
      tags:
      - Sharing
      summary: Get a short link to the receipt of a roll
      description: Anyone who has the link can open that one receipt, for as long as the table exists. The seq of the roll's
        reveal or keep gives the same link.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - $ref: '#/components/parameters/seq'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Proof'
              examples:
                '1':
                  $ref: '#/components/examples/make_proof_link_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/proof:
    get:
      operationId: open_proof_link
      tags:
      - Sharing
      summary: Get the receipt that a short proof link stands for
      description: A hidden roll stays sealed in it until it is revealed.
      security:
      - proofToken: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
              examples:
                '1':
                  $ref: '#/components/examples/open_proof_link_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/tables/{table}/transcript:
    get:
      operationId: write_transcript
      tags:
      - Sharing
      summary: Save the table's history as a transcript or a spreadsheet
      description: By default it has only what every seat may see. Each roll has a short proof link. In CSV, a text that a
        spreadsheet would take for a formula has an apostrophe before it.
      security:
      - seatToken: []
      parameters:
      - $ref: '#/components/parameters/table'
      - name: format
        in: query
        required: false
        allowEmptyValue: true
        schema:
          type: string
          enum:
          - csv
          - html
          - markdown
          default: html
      - name: role
        in: query
        required: false
        allowEmptyValue: true
        description: Write only what this role may see. A player gets their own view.
        schema:
          type: string
          enum:
          - gm
          - player
          - spectator
          default: spectator
      - name: since
        in: query
        required: false
        allowEmptyValue: true
        description: From this time, in Unix milliseconds.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
      - name: until
        in: query
        required: false
        allowEmptyValue: true
        description: Before this time, in Unix milliseconds.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
      - name: after
        in: query
        required: false
        allowEmptyValue: true
        description: Only records past this seq.
        schema:
          type: integer
          minimum: -1
          maximum: 9007199254740991
          default: -1
          format: int64
      - name: before
        in: query
        required: false
        allowEmptyValue: true
        description: Only records before this seq.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
      - name: zone
        in: query
        required: false
        allowEmptyValue: true
        description: The time zone to write times in, such as `Europe/Oslo`.
        schema:
          type: string
          maxLength: 100
          default: UTC
      responses:
        '200':
          description: The answer.
          content:
            text/html:
              schema:
                type: string
              examples:
                '1':
                  $ref: '#/components/examples/write_transcript_1'
            text/markdown:
              schema:
                type: string
              examples:
                '1':
                  $ref: '#/components/examples/write_transcript_2'
            text/csv:
              schema:
                type: string
              examples:
                '1':
                  $ref: '#/components/examples/write_transcript_3'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/organisers:
    post:
      operationId: add_organiser
      tags:
      - Organisers
      summary: Add an organiser
      description: Their key works as the host key does, but only for the tables that it made. If the reply is lost, look
        for them in the list, and replace their key.
      security:
      - hostKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewOrganiser'
            examples:
              '1':
                summary: With up to 20 tables
                value:
                  name: Saturday morning
                  limit: 20
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrganiserGrant'
              examples:
                '1':
                  $ref: '#/components/examples/add_organiser_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '409':
          description: '`table_limit`: The organiser has as many tables as the host allows, or the service as many organisers
            as it may.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Failure'
              examples:
                table_limit:
                  $ref: '#/components/examples/table_limit'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    get:
      operationId: list_organisers
      tags:
      - Organisers
      summary: List the organisers and their tables
      security:
      - hostKey: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrganiserList'
              examples:
                '1':
                  $ref: '#/components/examples/list_organisers_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/organisers/{organiser}:
    put:
      operationId: edit_organiser
      tags:
      - Organisers
      summary: Change an organiser's name, or their limit of tables
      security:
      - hostKey: []
      parameters:
      - $ref: '#/components/parameters/organiser'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OrganiserEdit'
            examples:
              '1':
                summary: Another limit
                value:
                  limit: 20
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrganiserInfo'
              examples:
                '1':
                  $ref: '#/components/examples/edit_organiser_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
    delete:
      operationId: remove_organiser
      tags:
      - Organisers
      summary: Remove an organiser
      description: Their key and their wall stop at once. Their tables go on, and the host still manages them.
      security:
      - hostKey: []
      parameters:
      - $ref: '#/components/parameters/organiser'
      responses:
        '204':
          description: Done.
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/organisers/{organiser}/key:
    post:
      operationId: replace_organiser_key
      tags:
      - Organisers
      summary: Replace an organiser's key
      description: The old key stops at once, and so does the link of their wall. They keep their tables.
      security:
      - hostKey: []
      parameters:
      - $ref: '#/components/parameters/organiser'
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrganiserGrant'
              examples:
                '1':
                  $ref: '#/components/examples/replace_organiser_key_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/wall:
    get:
      operationId: read_wall_links
      tags:
      - Organisers
      summary: Get the links of an organiser's wall
      security:
      - organiserKey: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WallLinks'
              examples:
                '1':
                  $ref: '#/components/examples/read_wall_links_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/wall/token:
    post:
      operationId: replace_wall_token
      tags:
      - Organisers
      summary: Replace the links of an organiser's wall
      description: The old ones stop at once.
      security:
      - organiserKey: []
      responses:
        '201':
          description: Stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WallLinks'
              examples:
                '1':
                  $ref: '#/components/examples/replace_wall_token_1'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/wall/rolls:
    post:
      operationId: read_wall
      tags:
      - Organisers
      summary: Read the new public rolls of all an organiser's tables
      description: Ask about once a second, each time with the last answer's `after`. A table's first answer looks at its
        last 8 records, and each later one at its last 100. Nothing is stored.
      security:
      - wallToken: []
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WallQuery'
            examples:
              '1':
                summary: The first answer
                value: {}
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WallPage'
              examples:
                '1':
                  $ref: '#/components/examples/read_wall_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '401':
          $ref: '#/components/responses/unauthorized'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '413':
          $ref: '#/components/responses/too_large'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /v1/replay:
    post:
      operationId: replay_roll
      tags:
      - Systems
      summary: Work a formula out from a seed and nonce, or from given faces
      description: Nothing is stored. Too few faces, or a face that its die lacks, gets 422. Extra faces are ignored.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReplayRequest'
            examples:
              '1':
                summary: Faces
                value:
                  system: roll20
                  formula: /r 2d20kh1 + 5 [Stealth]
                  faces:
                  - 4
                  - 17
              '2':
                summary: A seed
                value:
                  system: roll20
                  formula: /r 2d20kh1 + 5 [Stealth]
                  seed: '000000000000000000000000000000000000000000000000000000000000002a'
                  nonce: any text
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Replayed'
              examples:
                '1':
                  $ref: '#/components/examples/replay_roll_1'
                '2':
                  $ref: '#/components/examples/replay_roll_2'
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '413':
          $ref: '#/components/responses/too_large'
        '422':
          $ref: '#/components/responses/bad_formula'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/odds:
    post:
      operationId: work_out_odds
      tags:
      - Systems
      summary: Work out a formula's odds
      description: The odds are exact where that is quick, and otherwise sampled with the real evaluator. No table's seed
        is used.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OddsRequest'
            examples:
              '1':
                summary: Exact
                value:
                  system: viscounts
                  formula: '3 6X2'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Odds'
              examples:
                '1':
                  $ref: '#/components/examples/work_out_odds_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '413':
          $ref: '#/components/responses/too_large'
        '422':
          $ref: '#/components/responses/bad_formula'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/systems:
    get:
      operationId: list_systems
      tags:
      - Systems
      summary: List the systems, with examples
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SystemList'
              examples:
                '1':
                  $ref: '#/components/examples/list_systems_1'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/systems/{system}:
    get:
      operationId: read_system
      tags:
      - Systems
      summary: Read one system, with examples
      security: []
      parameters:
      - $ref: '#/components/parameters/system'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SystemInfo'
              examples:
                '1':
                  $ref: '#/components/examples/read_system_1'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '404':
          $ref: '#/components/responses/not_found'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/systems/middens/spellcasting:
    get:
      operationId: middens_spellcasting
      tags:
      - Systems
      summary: The spells that a trait's score allows
      security: []
      parameters:
      - name: trait
        in: query
        required: true
        description: A Virtue, or a Trauma's Hardened or Failed score.
        schema:
          type: string
          enum:
          - failed
          - hardened
          - virtue
        example: virtue
      - name: score
        in: query
        required: true
        description: '1-9 for a Virtue, 0-10 Hardened, 0-5 Failed.'
        schema:
          type: integer
          format: int64
        example: 7
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Spellcasting'
              examples:
                '1':
                  $ref: '#/components/examples/middens_spellcasting_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/systems/middens/traits:
    get:
      operationId: middens_traits
      tags:
      - Systems
      summary: The Virtues and Traumas, with their codes and ranges
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Traits'
              examples:
                '1':
                  $ref: '#/components/examples/middens_traits_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/systems/middens/difficulties:
    get:
      operationId: middens_difficulties
      tags:
      - Systems
      summary: The named Difficulty Classes
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Difficulties'
              examples:
                '1':
                  $ref: '#/components/examples/middens_difficulties_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/systems/viscounts/attributes:
    get:
      operationId: viscounts_attributes
      tags:
      - Systems
      summary: The Attributes, and the game's limits
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attributes'
              examples:
                '1':
                  $ref: '#/components/examples/viscounts_attributes_1'
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
  /v1/ws:
    get:
      operationId: open_socket
      tags:
      - Service
      summary: Open the WebSocket
      description: |-
        It carries JSON text frames: a `ClientFrame` from the client, and a `ServerFrame` from the service.

        | The client sends | |
        | --- | --- |
        | `join` | Subscribe to a table's entries, either from now or past the record at seq `after`, whose hash is `hash`. |
        | `roll` | Roll at a table that this socket has joined. |
        | `witness` | Offer a lock for the next witnessed roll, in place of this socket's last one. Omit `lock` to withdraw it. |
        | `answer` | Give the secret of this socket's lock in the intent at seq `of`, and offer the next lock. It has no reply. |
        | `leave` | Unsubscribe from a table. |
        | `ping` | Ask for a `pong`. |

        | The service sends | |
        | --- | --- |
        | `joined` | The join was accepted. `commit` is the seat's pending commit at `head`. Any entries past `after` come next. |
        | `live` | The socket has caught up with the table, and now gets each entry as it is stored. |
        | `entry` | A table's next entry. Entries come in order, once each, and with no gap. |
        | `rolled` | The reply to a `roll`. It may come before or after the roll's `entry`. |
        | `witnessing` | The reply to a `witness`. An intent may now name `lock`. If there is none, the socket has withdrawn its lock. |
        | `left` | No more of this table's entries will come. |
        | `pong` | The reply to a `ping`. |
        | `error` | A frame was refused, and the socket stays open. `id` is that frame's id, or else its nonce or its lock. |

        | Errors that only a socket gets | |
        | --- | --- |
        | `already_joined` | This socket is at that table already. |
        | `too_many_tables` | This socket is at as many tables as it may be. |
        | `diverged` | The table's history is not the one that the client saw. Tell the user. |

        | Close code | |
        | --- | --- |
        | `1001` | The service is shutting down. Join again, with `after`. |
        | `1008` | The socket was at no table for 10 seconds. |
        | `1009` | A frame was over 64 KiB. |
        | `4008` | The client read too slowly. Nothing was skipped: join again, with `after`. |
      x-websocket:
        client:
          $ref: '#/components/schemas/ClientFrame'
        server:
          $ref: '#/components/schemas/ServerFrame'
        closeCodes:
          '1001': The service is shutting down. Join again, with `after`.
          '1008': The socket was at no table for 10 seconds.
          '1009': A frame was over 64 KiB.
          '4008': 'The client read too slowly. Nothing was skipped: join again, with `after`.'
      security: []
      responses:
        '101':
          description: The socket is open.
        '400':
          $ref: '#/components/responses/bad_request'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '429':
          $ref: '#/components/responses/rate_limited'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /healthz:
    get:
      operationId: check_health
      tags:
      - Service
      summary: Check that the process is up
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              examples:
                '1':
                  $ref: '#/components/examples/check_health_1'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '500':
          $ref: '#/components/responses/internal'
  /readyz:
    get:
      operationId: check_readiness
      tags:
      - Service
      summary: Check that the process can store rolls
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              examples:
                '1':
                  $ref: '#/components/examples/check_readiness_1'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '500':
          $ref: '#/components/responses/internal'
        '503':
          $ref: '#/components/responses/store_unavailable'
  /metrics:
    get:
      operationId: read_metrics
      tags:
      - Service
      summary: Read the metrics, in Prometheus's format
      security: []
      responses:
        '200':
          description: The answer.
          content:
            text/plain:
              schema:
                type: string
              examples:
                '1':
                  $ref: '#/components/examples/read_metrics_1'
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '500':
          $ref: '#/components/responses/internal'
  /openapi.yaml:
    get:
      operationId: read_openapi_yaml
      tags:
      - Service
      summary: Read this document, as YAML
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/yaml:
              schema:
                type: object
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '500':
          $ref: '#/components/responses/internal'
  /openapi.json:
    get:
      operationId: read_openapi_json
      tags:
      - Service
      summary: Read this document, as JSON
      security: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                type: object
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '500':
          $ref: '#/components/responses/internal'
  /docs:
    get:
      operationId: read_docs
      tags:
      - Service
      summary: Read this document in a browser, and try the routes
      security: []
      responses:
        '200':
          description: The answer.
          content:
            text/html:
              schema:
                type: string
        '403':
          $ref: '#/components/responses/forbidden_origin'
        '500':
          $ref: '#/components/responses/internal'
components:
  securitySchemes:
    seatToken:
      type: http
      scheme: bearer
      description: 'A seat''s token: its link''s part after the last dot.'
    hostKey:
      type: http
      scheme: bearer
      description: 'The host key: the host''s link after the `#`.'
    organiserKey:
      type: http
      scheme: bearer
      description: 'An organiser''s key: their link after the `#`. It reaches only the tables that it made.'
    inviteToken:
      type: http
      scheme: bearer
      description: 'An invite''s token: its link''s part after the last dot.'
    wallToken:
      type: http
      scheme: bearer
      description: 'A wall''s token: its link after the `#`.'
    proofToken:
      type: http
      scheme: bearer
      description: 'A short proof link''s token: its part after the last dot.'
  parameters:
    table:
      name: table
      in: path
      required: true
      description: 'The table''s id: a seat''s link between the `#` and the dot.'
      schema:
        type: string
        maxLength: 32
        minLength: 32
        pattern: ^[0-9a-f]{32}$
      example: '992dbd75609c12f4b54a3bca72f5bb49'
    seat:
      name: seat
      in: path
      required: true
      description: A seat's id, as in the table's `seats`.
      schema:
        type: string
        minLength: 1
      example: '7a5d684380afd6ad'
    seq:
      name: seq
      in: path
      required: true
      description: A record's number, as in an entry's `record.seq`.
      schema:
        type: integer
        format: int64
        minimum: 0
        maximum: 9007199254740991
      example: 7
    call:
      name: call
      in: path
      required: true
      description: The seq of a call's record.
      schema:
        type: integer
        format: int64
        minimum: 0
        maximum: 9007199254740991
      example: 22
    invite:
      name: invite
      in: path
      required: true
      description: An invite's id, as in the list of them.
      schema:
        type: string
        minLength: 1
      example: e107e5237ea156b2
    organiser:
      name: organiser
      in: path
      required: true
      description: An organiser's id, as in the list of them.
      schema:
        type: string
        minLength: 1
      example: '5d1c0e7a93b2f468'
    name:
      name: name
      in: path
      required: true
      description: The sheet's exact name, percent-encoded.
      schema:
        type: string
        maxLength: 100
        minLength: 1
      example: Mara
    macro:
      name: macro
      in: path
      required: true
      description: The saved macro's name, in any case, percent-encoded.
      schema:
        type: string
        maxLength: 100
        minLength: 1
      example: Bite
    rolltable:
      name: rolltable
      in: path
      required: true
      description: The roll table's name, in any case, percent-encoded.
      schema:
        type: string
        maxLength: 100
        minLength: 1
      example: Loot
    system:
      name: system
      in: path
      required: true
      description: A system's name.
      schema:
        type: string
        enum:
        - roll20
        - foundry
        - middens
        - viscounts
        - roll20-macro
        - foundry-macro
      example: viscounts
  headers:
    Retry-After:
      description: How many seconds to wait. The error's `retry_after` has the fraction too.
      required: true
      schema:
        type: integer
        minimum: 1
    WWW-Authenticate:
      required: true
      schema:
        type: string
        enum:
        - Bearer
  responses:
    bad_request:
      description: '`bad_request`: The request is malformed, has an unknown field, or breaks a rule. The message says which.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            bad_request:
              $ref: '#/components/examples/bad_request'
    unauthorized:
      description: '`unauthorized`: The token or host key is missing, wrong or revoked. A table that does not exist gets it
        too.'
      headers:
        WWW-Authenticate:
          $ref: '#/components/headers/WWW-Authenticate'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            unauthorized:
              $ref: '#/components/examples/unauthorized'
    forbidden:
      description: '`forbidden`: This seat may not do that, or `--allow-origin` leaves out the page''s origin.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            forbidden:
              $ref: '#/components/examples/forbidden'
    not_found:
      description: '`not_found`: What the request names is not there.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            not_found:
              $ref: '#/components/examples/not_found'
    too_large:
      description: '`too_large`: The body is over 64 KiB, or over the larger limit that its route states.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            too_large:
              $ref: '#/components/examples/too_large'
    bad_formula:
      description: '`bad_formula`: The formula cannot be rolled. `position` says where. A `misread` may have a `suggestion`.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            bad_formula:
              $ref: '#/components/examples/bad_formula'
    rate_limited:
      description: '`rate_limited`: Too many requests. Nothing was done: wait, and send it again.'
      headers:
        Retry-After:
          $ref: '#/components/headers/Retry-After'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            rate_limited:
              $ref: '#/components/examples/rate_limited'
    internal:
      description: '`internal`: A fault in Rollbridge, which the host''s log shows.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            internal:
              $ref: '#/components/examples/internal'
    store_unavailable:
      description: '`store_unavailable`: The store is away, or the service is stopping. The outcome is unknown: do as it advises.'
      headers:
        Retry-After:
          $ref: '#/components/headers/Retry-After'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            store_unavailable:
              $ref: '#/components/examples/store_unavailable'
    forbidden_origin:
      description: '`forbidden`: `--allow-origin` leaves out the page''s origin.'
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
          examples:
            forbidden:
              value:
                error:
                  code: forbidden
                  message: Pages of this origin may not use the service. The host can add --allow-origin.
  schemas:
    AnswerFrame:
      description: Give the secret of this socket's lock in the intent at seq `of`, and offer the next lock. It has no reply.
      type: object
      properties:
        type:
          type: string
          enum:
          - answer
        table:
          type: string
          maxLength: 100
        of:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
        secret:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        lock:
          type:
          - string
          - 'null'
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      additionalProperties: false
      required:
      - type
      - table
      - of
      - secret
      examples:
      - type: answer
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        of: 5
        secret: '03417ab66e6606a7f4bf61de9f4b657a9ea74212c864cdc5beee44f987313134'
        lock: '71dd267ff4de8a2320e1ee1590b404496979a4293179c8f0806bae2de78d09fd'
    Attributes:
      description: The Attributes, how many Vices a sheet may have, and the ranges of `boxes`, `target`, `set`, `pool`, `taint`.
      type: object
      properties:
        attributes:
          type: array
          items:
            type: string
        max_vices:
          type: integer
          format: int64
        ranges:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Range'
      required:
      - attributes
      - max_vices
      - ranges
    CallInfo:
      description: |-
        How the call at `seq` stands, as one seat may know it. It is `open` while a seat can still answer.

        `target` is absent while it is sealed to this seat. `closed` and `unsealed` are the seqs of the records that did so. `entries` has all that the rest was worked out from, by seq: the call, the rolls, and what followed them.
      type: object
      properties:
        seq:
          type: integer
          format: int64
        open:
          type: boolean
        seats:
          type: array
          items:
            $ref: '#/components/schemas/CalledSeat'
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
        target:
          anyOf:
          - type: integer
            format: int64
          - type: string
          - $ref: '#/components/schemas/Opponent'
        closed:
          type: integer
          format: int64
        unsealed:
          type: integer
          format: int64
      required:
      - seq
      - open
      - seats
      - entries
    CallList:
      description: Those of a table's latest 100 calls that are open, oldest first.
      type: object
      properties:
        calls:
          type: array
          items:
            $ref: '#/components/schemas/OpenCall'
      required:
      - calls
    CallRecord:
      description: |-
        The GM `seat` asked each of `seats` for one roll.

        It has a `target`, or `sealed`, the hash of a `SealedTarget`, or neither. With `under`, a lower total is better.
      type: object
      properties:
        kind:
          type: string
          enum:
          - call
        seat:
          type: string
        id:
          type: string
        purpose:
          type: string
        formula:
          type: string
        system:
          type: string
        seats:
          type: array
          items:
            type: string
        target:
          anyOf:
          - type: integer
            format: int64
          - type: string
          - $ref: '#/components/schemas/Opponent'
        sealed:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        under:
          type: boolean
          description: Left out when it is `false`.
        blind:
          type: boolean
          description: Left out when it is `false`.
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - id
      - purpose
      - formula
      - system
      - seats
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    CallRequest:
      description: |-
        A GM's request that each of `seats` makes one roll. Without `seats`, every player is called.

        `target` is a number, a DC's name in `middens`, a test such as `7X3` in `viscounts`, or another roll.
      type: object
      properties:
        purpose:
          description: What the roll is for. Everyone sees it.
          type: string
          maxLength: 500
          minLength: 1
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type: string
        seats:
          description: Seats' ids.
          type:
          - array
          - 'null'
          items:
            type: string
            maxLength: 100
            minLength: 1
          maxItems: 100
          minItems: 1
        target:
          anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
            format: int64
          - type: string
            maxLength: 100
            minLength: 1
          - $ref: '#/components/schemas/OpponentRequest'
          - type: 'null'
        sealed:
          description: Only the GMs see the target, until one reveals it.
          type: boolean
          default: false
        blind:
          description: Every answer must be a blind roll.
          type: boolean
          default: false
        under:
          description: A lower total is better, as in a percentile game.
          type: boolean
          default: false
        system:
          description: By default, the table's.
          type:
          - string
          - 'null'
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
          - null
        id:
          description: Random text that makes the request safe to resend. Public.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
      additionalProperties: false
      required:
      - purpose
      - formula
    CalledSeat:
      description: |-
        One seat of a call. `roll` is the seq of its answer, and the rest is as much of that as the reader may see.

        `changed` says that the answer's formula is not the one that was asked for.
      type: object
      properties:
        seat:
          type: string
        name:
          type: string
        roll:
          type: integer
          format: int64
        total:
          type: number
        outcome:
          type: string
        changed:
          type: boolean
          description: Left out when it is `false`.
        verdict:
          type: string
          enum:
          - fail
          - pass
          - tainted
          - tie
      required:
      - seat
      - name
    CharacterImport:
      description: |-
        A character as its file has it. `values` are flat, but not yet checked against a system's rules.

        `notes` are the sheet's own. `left_out` has plain sentences on how the sheet differs from the file.

        A sheet file's `system` is the only one that it is meant for. If the character was `exported` from a VTT, `system` is only the notation that its names are written for, and the sheet may be kept at any table.
      type: object
      properties:
        values:
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: string
        name:
          type: string
        system:
          type: string
        notes:
          type: string
        left_out:
          type: array
          items:
            type: string
          description: Left out when it is `[]`.
        exported:
          type: boolean
          description: Left out when it is `false`.
      required:
      - values
    ClientFrame:
      description: What a client may send on the WebSocket.
      oneOf:
      - $ref: '#/components/schemas/JoinFrame'
      - $ref: '#/components/schemas/RollFrame'
      - $ref: '#/components/schemas/WitnessFrame'
      - $ref: '#/components/schemas/AnswerFrame'
      - $ref: '#/components/schemas/LeaveFrame'
      - $ref: '#/components/schemas/PingFrame'
      discriminator:
        propertyName: type
        mapping:
          join: '#/components/schemas/JoinFrame'
          roll: '#/components/schemas/RollFrame'
          witness: '#/components/schemas/WitnessFrame'
          answer: '#/components/schemas/AnswerFrame'
          leave: '#/components/schemas/LeaveFrame'
          ping: '#/components/schemas/PingFrame'
    CloseRecord:
      description: The GM `seat` closed the call at seq `call`, which then takes no more answers.
      type: object
      properties:
        kind:
          type: string
          enum:
          - close
        seat:
          type: string
        call:
          type: integer
          format: int64
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - call
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    Combatant:
      description: |-
        One place in a fight's order. `seat` plays it, and `character` is its sheet, which may be `private`.

        With `roll`, the `score` is that roll's total, or with `part` too, that one of a macro's `totals`.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        score:
          type: number
        roll:
          type: integer
          format: int64
        part:
          type: integer
          format: int64
        seat:
          type: string
        character:
          type: string
        hidden:
          type: boolean
          description: Left out when it is `false`.
        private:
          type: boolean
          description: Left out when it is `false`.
      required:
      - id
      - name
      - score
    CombatantEdit:
      description: What to change of the combatant with this `id`.
      type: object
      properties:
        id:
          type: string
          maxLength: 100
          minLength: 1
        name:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        score:
          anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
            format: int64
          - type: number
            minimum: -9007199254740991
            maximum: 9007199254740991
          - type: 'null'
        hidden:
          type:
          - boolean
          - 'null'
      additionalProperties: false
      required:
      - id
    Contents:
      description: What a record that is no roll has sealed. Pass over a `type` that you don't know.
      oneOf:
      - $ref: '#/components/schemas/SealedSheet'
      - $ref: '#/components/schemas/SealedTarget'
      - $ref: '#/components/schemas/SealedOrder'
      discriminator:
        propertyName: type
        mapping:
          sheet: '#/components/schemas/SealedSheet'
          target: '#/components/schemas/SealedTarget'
          order: '#/components/schemas/SealedOrder'
    Die:
      description: |-
        One die that was drawn.

        `term` is the index of its dice term, from 0. `value` is what it counted as, when that is not its face.
      type: object
      properties:
        sides:
          type: integer
          format: int64
        face:
          type: integer
          format: int64
        term:
          type: integer
          format: int64
          description: Left out when it is `0`.
        value:
          type: number
        marks:
          type: array
          items:
            type: string
            enum:
            - critical
            - dropped
            - exploded
            - failure
            - fumble
            - matched
            - rerolled
            - success
            - taint
          description: Left out when it is `[]`.
      required:
      - sides
      - face
    DieStats:
      description: |-
        One seat's `count` dice of one size and `kind`. A `fate` die has 3 sides, a `coin` 2, and a numbered die no kind.

        `counts` has one number for each face, from 1. Above 100 sides it has one for each of 20 bands of faces, and `bands` gives each band's highest face. `verdict` is `too_few` (there is no `fit`), `ordinary`, `uneven` (`p` is under 0.05, which is bound to happen) or `unusual` (`p_table` is under 0.001). `text` says it in plain words.
      type: object
      properties:
        sides:
          type: integer
          format: int64
        count:
          type: integer
          format: int64
        counts:
          type: array
          items:
            type: integer
            format: int64
        mean:
          type: number
        expected_mean:
          type: number
        verdict:
          type: string
          enum:
          - ordinary
          - too_few
          - uneven
          - unusual
        text:
          type: string
        bands:
          type: array
          items:
            type: integer
            format: int64
        fit:
          $ref: '#/components/schemas/Fit'
        kind:
          type: string
          enum:
          - coin
          - fate
      required:
      - sides
      - count
      - counts
      - mean
      - expected_mean
      - verdict
      - text
    Difficulties:
      description: The named Difficulty Classes, easiest first.
      type: object
      properties:
        difficulties:
          type: array
          items:
            $ref: '#/components/schemas/Difficulty'
      required:
      - difficulties
    Difficulty:
      description: A named Difficulty Class.
      type: object
      properties:
        name:
          type: string
        dc:
          type: integer
          format: int64
      required:
      - name
      - dc
    EndRecord:
      description: The table is read-only from here, but for reveals, unseals and relinks.
      type: object
      properties:
        kind:
          type: string
          enum:
          - end
        by:
          type: string
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    EndRequest:
      description: A request to end a table. With `reveal_all`, every hidden roll and sealed target is revealed.
      type: object
      properties:
        reveal_all:
          type: boolean
          default: false
      additionalProperties: false
    Entrant:
      description: |-
        One who joins a fight, or `count` of a kind, which are numbered. It is named for its sheet or seat by default.

        It rolls `dice` and adds `bonus`, or the `value` of that name on its sheet. With none of the three, it adds the sheet's initiative bonus if there is one. It is `hidden` by default if it would be named for a private sheet.
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        character:
          description: Its sheet's exact name. A private sheet's is shown only to the GMs.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        seat:
          description: The id of the seat that plays it.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        count:
          type: integer
          minimum: 1
          maximum: 500
          default: 1
          format: int64
        dice:
          description: In Roll20's notation. By default 1d20, or the game's own die.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        bonus:
          type:
          - integer
          - 'null'
          minimum: -9007199254740991
          maximum: 9007199254740991
          format: int64
        value:
          type:
          - string
          - 'null'
          maxLength: 200
          minLength: 1
        hidden:
          type:
          - boolean
          - 'null'
      additionalProperties: false
    Entry:
      description: |-
        A record as one seat receives it, with `text`, a plain line for chat.

        `roll` is a hidden roll that this seat may see. An intent's `text` is empty, because it is not meant to be shown. In a search that finds only rolls, a witnessed roll comes with its `intent`. In a page of records, a roll and its reveal come with the roll's `follow_ups`, if it has any. `contents` is what any other record has sealed, if this seat may see it.
      type: object
      properties:
        record:
          $ref: '#/components/schemas/SignedRecord'
        roll:
          $ref: '#/components/schemas/Roll'
        text:
          type: string
        intent:
          $ref: '#/components/schemas/IntentRecord'
        follow_ups:
          $ref: '#/components/schemas/FollowUps'
        contents:
          $ref: '#/components/schemas/Contents'
      required:
      - record
      - text
    EntryFrame:
      description: A table's next entry. Entries come in order, once each, and with no gap.
      type: object
      properties:
        type:
          type: string
          enum:
          - entry
        record:
          $ref: '#/components/schemas/SignedRecord'
        roll:
          $ref: '#/components/schemas/Roll'
        text:
          type: string
        intent:
          $ref: '#/components/schemas/IntentRecord'
        follow_ups:
          $ref: '#/components/schemas/FollowUps'
        contents:
          $ref: '#/components/schemas/Contents'
        table:
          type: string
      required:
      - type
      - record
      - table
      - text
      examples:
      - type: entry
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '66114ba6a3b62f1953d0456123356f27'
          commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
          nonce: '66114ba6a3b62f1953d0456123356f27'
          next: f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319
          visibility: public
          roll:
            system: roll20
            rules: 1
            formula: /r 2d20kh1 + 5 [Stealth]
            seed: '1c1e1d5e8e68f8b865140897854ce6449a978fc4dc364faba1785d63b2ca89bd'
            result:
              dice:
              - sides: 20
                face: 12
              - sides: 20
                face: 2
                marks:
                - dropped
              total: 17
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 3
          prev: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
          time: 1767380469284
          hash: df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092
          sig: '147e80ad8539311fb9fb7769d0de2de5ba71f3262ad320aa7a35c12659bdf9c6e130ef8989e17993f399d57f8dfcbe2d56b916be36b051be94a6de1c69bb4f0e'
        text: 'Tom: 2d20kh1 + 5 [Stealth] -> [12, (2)] + 5 = 17'
        table: '992dbd75609c12f4b54a3bca72f5bb49'
    ErrorFrame:
      description: A frame was refused, and the socket stays open. `id` is that frame's id, or else its nonce or its lock.
      type: object
      properties:
        type:
          type: string
          enum:
          - error
        error:
          $ref: '#/components/schemas/Problem'
        table:
          type: string
        id:
          type: string
      required:
      - type
      - error
      examples:
      - type: error
        error:
          code: commit_spent
          message: That commit was spent, by another roll of this seat or by a reseed. Check the latest records, then roll
            again with the commit 5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee.
          commit: '5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee'
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        id: stealth-2
    Example:
      description: A formula to try, with the data that it needs.
      type: object
      properties:
        formula:
          type: string
        about:
          type: string
        data:
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: string
      required:
      - formula
      - about
    Failure:
      description: The body of every HTTP error.
      type: object
      properties:
        error:
          $ref: '#/components/schemas/Problem'
      required:
      - error
    Fit:
      description: |-
        Pearson's chi-squared test.

        `p` is the chance that a fair die comes out at least this uneven. `p_table` is the chance that any of the table's tests does (Šidák's correction).
      type: object
      properties:
        chi_squared:
          type: number
        degrees:
          type: integer
          format: int64
        p:
          type: number
        p_table:
          type: number
      required:
      - chi_squared
      - degrees
      - p
      - p_table
    FollowUps:
      description: The seqs of the records that revealed a roll, kept its dice, and applied its effects to a sheet.
      type: object
      properties:
        reveal:
          type: integer
          format: int64
        keep:
          type: integer
          format: int64
        apply:
          type: integer
          format: int64
    Grades:
      description: How many rolls have each grade. Hidden rolls count too, since a grade is public.
      type: object
      properties:
        witnessed:
          type: integer
          format: int64
        partly_witnessed:
          type: integer
          format: int64
        not_witnessed:
          type: integer
          format: int64
        server_seeded:
          type: integer
          format: int64
      required:
      - witnessed
      - partly_witnessed
      - not_witnessed
      - server_seeded
    Grant:
      description: A seat's token and link. Only a resend of the request, with its `id`, shows them again.
      type: object
      properties:
        table:
          type: string
        seat:
          type: string
        token:
          type: string
        link:
          type: string
      required:
      - table
      - seat
      - token
      - link
    Head:
      description: The seq and hash of a table's last record.
      type: object
      properties:
        seq:
          type: integer
          format: int64
        hash:
          type: string
      required:
      - seq
      - hash
    Health:
      description: The service is up.
      type: object
      properties:
        status:
          type: string
        version:
          type: string
      required:
      - status
      - version
    ImportedRollTable:
      description: A roll table that is ready to be stored. `notes` are plain sentences for the person who loads it.
      type: object
      properties:
        name:
          type: string
        rolltable:
          $ref: '#/components/schemas/RollTable'
        notes:
          type: array
          items:
            type: string
          description: Left out when it is `[]`.
      required:
      - name
      - rolltable
    Initiative:
      description: |-
        A fight as one seat may see it, best score first. `turn` is a combatant's id, and `round` is 0 without a fight.

        `seq` is the last record that changed it. Only a GM sees the hidden combatants, and their turns.
      type: object
      properties:
        round:
          type: integer
          format: int64
        order:
          type: array
          items:
            $ref: '#/components/schemas/Combatant'
        turn:
          type: string
        seq:
          type: integer
          format: int64
      required:
      - round
      - order
    InitiativePreview:
      description: 'The rolls that give everyone''s initiative: as a rule a public one for the party, and a hidden one too.'
      type: object
      properties:
        rolls:
          type: array
          items:
            $ref: '#/components/schemas/PlannedRoll'
      required:
      - rolls
    InitiativePreviewRequest:
      description: Those who are to roll initiative.
      type: object
      properties:
        entrants:
          type: array
          items:
            $ref: '#/components/schemas/Entrant'
          maxItems: 500
          minItems: 1
      additionalProperties: false
      required:
      - entrants
    InitiativeRecord:
      description: |-
        The GM `seat` started, changed or ended a fight. `order` leaves out the hidden combatants.

        `turn` is a combatant's id, and round 0 means that the fight is over. `sealed` is the hash of a `SealedOrder`. It is there whether or not anything is hidden.
      type: object
      properties:
        kind:
          type: string
          enum:
          - initiative
        seat:
          type: string
        id:
          type: string
        order:
          type: array
          items:
            $ref: '#/components/schemas/Combatant'
        round:
          type: integer
          format: int64
        sealed:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        turn:
          type: string
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - id
      - order
      - round
      - sealed
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    InitiativeRequest:
      description: |-
        Changes to the order, which are made all together. `remove` takes combatants' ids.

        `start` begins a new fight in place of any other, as does adding to none. `end` ends the fight, and comes alone.
      type: object
      properties:
        add:
          type: array
          items:
            $ref: '#/components/schemas/NewCombatant'
          maxItems: 500
          default: []
        edit:
          type: array
          items:
            $ref: '#/components/schemas/CombatantEdit'
          maxItems: 500
          default: []
        remove:
          type: array
          items:
            type: string
            maxLength: 100
            minLength: 1
          maxItems: 500
          default: []
        start:
          type: boolean
          default: false
        end:
          type: boolean
          default: false
        id:
          description: Random text that makes the request safe to resend. Public.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
      additionalProperties: false
    IntentRecord:
      description: |-
        Fixes a witnessed roll before its witnesses give their secrets. That roll is always the next record.

        `nonce` is the roller's own, or empty. `request` is the hash of the `roll` object without its `result`.
      type: object
      properties:
        kind:
          type: string
          enum:
          - intent
        seat:
          type: string
        id:
          type: string
        commit:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        nonce:
          type: string
        visibility:
          type: string
          enum:
          - blind
          - gm
          - public
        request:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        witnesses:
          type: array
          items:
            $ref: '#/components/schemas/Witness'
        purpose:
          type: string
        call:
          type: integer
          format: int64
        show:
          type: string
          enum:
          - total
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - id
      - commit
      - nonce
      - visibility
      - request
      - witnesses
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    InviteGrant:
      description: An invite with its token and link. Only a resend of the request, with its `id`, shows them again.
      type: object
      properties:
        invite:
          type: string
        role:
          type: string
          enum:
          - player
          - spectator
        by:
          type: string
        expires:
          type: integer
          format: int64
        used:
          type: integer
          format: int64
        uses:
          type: integer
          format: int64
        token:
          type: string
        link:
          type: string
      required:
      - invite
      - role
      - by
      - expires
      - used
      - token
      - link
    InviteInfo:
      description: An invite that the GM `by` made. It has admitted `used` people, and admits `uses` in all if it has that.
      type: object
      properties:
        invite:
          type: string
        role:
          type: string
          enum:
          - player
          - spectator
        by:
          type: string
        expires:
          type: integer
          format: int64
        used:
          type: integer
          format: int64
        uses:
          type: integer
          format: int64
      required:
      - invite
      - role
      - by
      - expires
      - used
    InviteList:
      description: The invites that can still admit someone, oldest first.
      type: object
      properties:
        invites:
          type: array
          items:
            $ref: '#/components/schemas/InviteInfo'
      required:
      - invites
    JoinFrame:
      description: Subscribe to a table's entries, either from now or past the record at seq `after`, whose hash is `hash`.
      type: object
      properties:
        type:
          type: string
          enum:
          - join
        table:
          type: string
          maxLength: 100
        token:
          type: string
        after:
          type:
          - integer
          - 'null'
          minimum: -1
          maximum: 9007199254740991
          format: int64
        hash:
          type:
          - string
          - 'null'
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      additionalProperties: false
      required:
      - type
      - table
      - token
      examples:
      - type: join
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        token: '7a5d684380afd6ad8714ecc8ecc92a2ffff6f7eaed697a71fb22d1e4086d7c38'
        after: 2
        hash: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
    JoinedFrame:
      description: The join was accepted. `commit` is the seat's pending commit at `head`. Any entries past `after` come next.
      type: object
      properties:
        type:
          type: string
          enum:
          - joined
        table:
          type: string
        seat:
          type: string
        role:
          type: string
          enum:
          - gm
          - player
          - spectator
        head:
          $ref: '#/components/schemas/Head'
        name:
          type: string
        system:
          type: string
        key:
          type: string
        commit:
          type: string
      required:
      - type
      - table
      - seat
      - role
      - head
      - name
      - system
      - key
      examples:
      - type: joined
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        seat: '7a5d684380afd6ad'
        role: player
        head:
          seq: 2
          hash: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
        name: Friday night
        system: roll20
        key: '02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61'
        commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
    KeepRecord:
      description: '`seat` chose `dice`, by index from 0, for the pending roll at seq `of`.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - keep
        seat:
          type: string
        of:
          type: integer
          format: int64
        dice:
          type: array
          items:
            type: integer
            format: int64
        result:
          $ref: '#/components/schemas/Result'
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - of
      - dice
      - result
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    KeepRequest:
      description: The dice to keep, by index from 0.
      type: object
      properties:
        dice:
          type: array
          items:
            type: integer
            minimum: 0
            maximum: 9007199254740991
            format: int64
      additionalProperties: false
      required:
      - dice
    LeaveFrame:
      description: Unsubscribe from a table.
      type: object
      properties:
        type:
          type: string
          enum:
          - leave
        table:
          type: string
          maxLength: 100
      additionalProperties: false
      required:
      - type
      - table
      examples:
      - type: leave
        table: '992dbd75609c12f4b54a3bca72f5bb49'
    LeftFrame:
      description: No more of this table's entries will come.
      type: object
      properties:
        type:
          type: string
          enum:
          - left
        table:
          type: string
        reason:
          type: string
          enum:
          - asked
          - deleted
          - diverged
          - relinked
          - removed
      required:
      - type
      - table
      - reason
      examples:
      - type: left
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        reason: asked
    LiveFrame:
      description: The socket has caught up with the table, and now gets each entry as it is stored.
      type: object
      properties:
        type:
          type: string
          enum:
          - live
        table:
          type: string
      required:
      - type
      - table
      examples:
      - type: live
        table: '992dbd75609c12f4b54a3bca72f5bb49'
    NewCombatant:
      description: A combatant to add, with either a `score` or the seq of the `roll` that gives it.
      type: object
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        score:
          anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
            format: int64
          - type: number
            minimum: -9007199254740991
            maximum: 9007199254740991
          - type: 'null'
        roll:
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        part:
          description: Which of a macro's `totals`, from 0.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        seat:
          description: The id of the seat that plays it.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        character:
          description: Its sheet's exact name. A private sheet's is shown only to the GMs.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        hidden:
          type: boolean
          default: false
      additionalProperties: false
      required:
      - name
    NewInvite:
      description: An invite to make.
      type: object
      properties:
        uses:
          description: How many it admits. By default, any number.
          type:
          - integer
          - 'null'
          minimum: 1
          maximum: 1000000
          format: int64
        role:
          type: string
          enum:
          - player
          - spectator
          default: player
        expires:
          description: In Unix milliseconds, within a year. By default, in a day.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        id:
          description: Random text that makes the request safe to resend.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
      additionalProperties: false
    NewLink:
      description: |-
        A request to replace a seat's link.

        For a seat's own link, `id` must be a secret of at least 32 random characters.
      type: object
      properties:
        id:
          description: Random text that makes the request safe to resend.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
    NewOrganiser:
      description: An organiser to add.
      type: object
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        limit:
          description: How many tables they may have at once.
          type: integer
          minimum: 0
          maximum: 1000
          default: 1000
          format: int64
      additionalProperties: false
      required:
      - name
    NewSeat:
      description: |-
        A seat to add. By default it is a player's, or has its invite's role.

        With an invite, `id` must be a secret of at least 32 random characters.
      type: object
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        role:
          anyOf:
          - type: string
            enum:
            - gm
            - player
            - spectator
          - type: 'null'
        id:
          description: Random text that makes the request safe to resend.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
      additionalProperties: false
      required:
      - name
    NewTable:
      description: A table to create. `system` is the default for its rolls, and sets its sheets' rules. `gm` names the GM.
      type: object
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        system:
          type: string
          default: roll20
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
        gm:
          type: string
          maxLength: 100
          minLength: 1
          default: GM
        id:
          description: Random text that makes the request safe to resend.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
      additionalProperties: false
      required:
      - name
    Odds:
      description: |-
        The odds of a formula. Each chance is from 0 to 1.

        Sampled odds have `samples`, and `margin`, which is the margin of error of any one chance at 95% confidence. `inspirations` is the chance of success at each number of Inspirations that the character may declare.
      type: object
      properties:
        exact:
          type: boolean
        outcomes:
          type: object
          additionalProperties:
            type: number
        mean:
          type: number
        totals:
          type: object
          additionalProperties:
            type: number
        inspirations:
          type: object
          additionalProperties:
            type: number
        samples:
          type: integer
          format: int64
        margin:
          type: number
      required:
      - exact
    OddsRequest:
      description: A request for a formula's odds.
      type: object
      properties:
        system:
          type: string
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type: string
        data:
          description: 'Values by name: nested objects, or dotted keys.'
          type:
          - object
          - 'null'
        character:
          description: Whose values `data` holds, as in a roll.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        strict:
          description: Refuse a formula that probably does not say what was meant.
          type: boolean
          default: false
      additionalProperties: false
      required:
      - system
      - formula
    OpenCall:
      description: A call that is open, and the ids of the seats that it is `waiting` for.
      type: object
      properties:
        seq:
          type: integer
          format: int64
        purpose:
          type: string
        waiting:
          type: array
          items:
            type: string
      required:
      - seq
      - purpose
      - waiting
    Opponent:
      description: |-
        The roll that an opposed call must beat: the earlier one at seq `roll`, or else `seat`'s answer to the call.

        `formula` is what that seat is asked to roll, if that differs from the call's.
      type: object
      properties:
        seat:
          type: string
        formula:
          type: string
        roll:
          type: integer
          format: int64
    OpponentRequest:
      description: 'The roll to beat: an earlier `roll`, or the answer of `seat`, which is called too, perhaps for `formula`.'
      type: object
      properties:
        seat:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type:
          - string
          - 'null'
        roll:
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
      additionalProperties: false
    OrganiserEdit:
      description: What to change of an organiser. A lower limit deletes no table.
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        limit:
          description: How many tables they may have at once.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 1000
          format: int64
      additionalProperties: false
    OrganiserGrant:
      description: An organiser with their key, and the link that opens the host's page with it. They are shown only once.
      type: object
      properties:
        organiser:
          type: string
        name:
          type: string
        limit:
          type: integer
          format: int64
        tables:
          type: array
          items:
            type: string
        key:
          type: string
        link:
          type: string
      required:
      - organiser
      - name
      - limit
      - tables
      - key
      - link
    OrganiserInfo:
      description: An organiser, with the ids of the `tables` that they made, and the `limit` on how many they may have.
      type: object
      properties:
        organiser:
          type: string
        name:
          type: string
        limit:
          type: integer
          format: int64
        tables:
          type: array
          items:
            type: string
      required:
      - organiser
      - name
      - limit
      - tables
    OrganiserList:
      description: Every organiser, oldest first.
      type: object
      properties:
        organisers:
          type: array
          items:
            $ref: '#/components/schemas/OrganiserInfo'
      required:
      - organisers
    Page:
      description: |-
        A page of entries, in the order asked for.

        If it has `next`, there is more to look through, even if this page is empty. Ask again with that as `after`, or as `before` when the newest come first.
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
        head:
          $ref: '#/components/schemas/Head'
        next:
          type: integer
          format: int64
      required:
      - entries
      - head
    PingFrame:
      description: Ask for a `pong`.
      type: object
      properties:
        type:
          type: string
          enum:
          - ping
      additionalProperties: false
      required:
      - type
      examples:
      - type: ping
    PlannedCombatant:
      description: A combatant whose score is yet to be rolled. Add it as it is, with the `roll` that was made.
      type: object
      properties:
        name:
          type: string
        part:
          type: integer
          format: int64
        seat:
          type: string
        character:
          type: string
        hidden:
          type: boolean
          description: Left out when it is `false`.
      required:
      - name
      - part
    PlannedRoll:
      description: One roll to make, with these four fields, and the combatants whose scores it gives.
      type: object
      properties:
        formula:
          type: string
        system:
          type: string
        purpose:
          type: string
        visibility:
          type: string
          enum:
          - blind
          - gm
          - public
        combatants:
          type: array
          items:
            $ref: '#/components/schemas/PlannedCombatant'
      required:
      - formula
      - system
      - purpose
      - visibility
      - combatants
    PongFrame:
      description: The reply to a `ping`.
      type: object
      properties:
        type:
          type: string
          enum:
          - pong
      required:
      - type
      examples:
      - type: pong
    Preview:
      description: |-
        How to roll a text. Ask the user its `queries`, add the answers to `data`, and ask again until there are none.

        Then roll `formula` with `system`, at least as hidden as `visibility`. If the text is just `#name`, then `macro` is that saved macro, and the roll takes its character, and its label, purpose and data wherever the user gave none. With `repeat`, which is for a game's formula, make that many rolls. A text that reads a `private` sheet must be rolled with a visibility, unless it is hidden anyway.
      type: object
      properties:
        formula:
          type: string
        system:
          type: string
        visibility:
          type: string
          enum:
          - blind
          - gm
          - public
        queries:
          type: array
          items:
            $ref: '#/components/schemas/Query'
        macro:
          $ref: '#/components/schemas/SavedMacro'
        repeat:
          type: integer
          format: int64
        private:
          type: boolean
          description: Left out when it is `false`.
      required:
      - formula
      - system
      - visibility
      - queries
    PreviewRequest:
      description: A text as someone typed or pasted it, with the fields that its roll would have.
      type: object
      properties:
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type: string
        system:
          description: For a single formula. By default, the table's.
          type:
          - string
          - 'null'
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
          - null
        character:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        data:
          description: As in a roll, with the answers given so far.
          type:
          - object
          - 'null'
        strict:
          description: Refuse a formula that probably does not say what was meant.
          type: boolean
          default: false
      additionalProperties: false
      required:
      - formula
    PrivateSheetRecord:
      description: |-
        `seat` put or deleted a private sheet. `sealed` is the hash of a `SealedSheet`.

        `replaces` is the seq of the sheet's previous version, unless it is new.
      type: object
      properties:
        kind:
          type: string
          enum:
          - privatesheet
        seat:
          type: string
        sealed:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        replaces:
          type: integer
          format: int64
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - sealed
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    Problem:
      description: |-
        An error's code, with a message that says what went wrong and what to do.

        `position` is an offset in the formula, in code points from 0. `commit` comes with `commit_spent`, and is the seat's pending commit. `retry_after` is in seconds. A `misread` is a formula that only `strict` refuses, and `suggestion` is the one that was likely meant. `reason` comes with `unauthorized` if the token was once good: its seat was `removed`, or was `relinked`, or it is an invite that has `expired` or is `used_up`.
      type: object
      properties:
        code:
          type: string
          enum:
          - bad_request
          - visibility_needed
          - unauthorized
          - forbidden
          - not_found
          - method_not_allowed
          - commit_spent
          - id_reused
          - table_full
          - table_ended
          - table_limit
          - name_taken
          - last_gm
          - not_hidden
          - not_pending
          - already_kept
          - cannot_apply
          - already_answered
          - call_closed
          - no_fight
          - sheet_exists
          - sheet_changed
          - rolltable_exists
          - rolltable_changed
          - macro_exists
          - already_joined
          - too_many_tables
          - diverged
          - too_large
          - bad_formula
          - rate_limited
          - internal
          - store_unavailable
        message:
          type: string
        position:
          type: integer
          format: int64
        commit:
          type: string
        retry_after:
          type: number
        misread:
          type: boolean
          description: Left out when it is `false`.
        suggestion:
          type: string
        reason:
          type: string
      required:
      - code
      - message
    Proof:
      description: A short link that opens one roll's receipt for anyone, and the token in it.
      type: object
      properties:
        token:
          type: string
        link:
          type: string
      required:
      - token
      - link
    QrCode:
      description: A QR code as rows of `1` for dark and `0` for light. Draw it with a light border of four squares.
      type: object
      properties:
        rows:
          type: array
          items:
            type: string
      required:
      - rows
    QrRequest:
      description: A link to draw.
      type: object
      properties:
        text:
          type: string
          maxLength: 400
          minLength: 1
      additionalProperties: false
      required:
      - text
    Query:
      description: |-
        A question that a formula asks before it is rolled. The answer is given as the value named `prompt`.

        With `choices`, the answer is one of those labels.
      type: object
      properties:
        prompt:
          type: string
        default:
          type: string
        choices:
          type: array
          items:
            type: string
      required:
      - prompt
    Range:
      description: The lowest and highest whole numbers allowed.
      type: object
      properties:
        min:
          type: integer
          format: int64
        max:
          type: integer
          format: int64
      required:
      - min
      - max
    Receipt:
      description: The few records that prove one roll, in order of seq.
      type: object
      properties:
        receipt:
          type: array
          items:
            $ref: '#/components/schemas/SignedRecord'
      required:
      - receipt
    RelinkRecord:
      description: '`seat` has a new token. `by` is absent for the host.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - relink
        seat:
          type: string
        by:
          type: string
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    ReplayRequest:
      description: A formula to replay, either with `seed` and `nonce`, or with `faces` in the order in which they were drawn.
      type: object
      properties:
        system:
          type: string
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type: string
        data:
          description: 'Values by name: nested objects, or dotted keys.'
          type:
          - object
          - 'null'
        rules:
          type:
          - integer
          - 'null'
          minimum: 1
          maximum: 9007199254740991
          format: int64
        seed:
          type:
          - string
          - 'null'
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        nonce:
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]*$
        faces:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int64
        strict:
          description: Refuse a formula that probably does not say what was meant.
          type: boolean
          default: false
        rolltables:
          description: Those that a macro draws from.
          type:
          - object
          - 'null'
          propertyNames:
            maxLength: 100
            minLength: 1
          additionalProperties:
            $ref: '#/components/schemas/RollTableRequest'
      additionalProperties: false
      required:
      - system
      - formula
    Replayed:
      description: The result of a formula with the given dice.
      type: object
      properties:
        result:
          $ref: '#/components/schemas/Result'
        text:
          type: string
      required:
      - result
      - text
    ReseedRecord:
      description: New commits, by seat id. The seeds that they retire stay secret.
      type: object
      properties:
        kind:
          type: string
          enum:
          - reseed
        seats:
          type: object
          additionalProperties:
            type: string
            maxLength: 64
            minLength: 64
            pattern: ^[0-9a-f]{64}$
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seats
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    ReshuffleRecord:
      description: '`seat` put every drawn row back into the deck `name`.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - reshuffle
        seat:
          type: string
        name:
          type: string
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - name
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    ReshuffleRequest:
      description: A request to make a deck whole again.
      type: object
      properties:
        after:
          description: A seq. If the deck was reshuffled since, nothing is done.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
      additionalProperties: false
    Result:
      description: |-
        The result of a roll: every die in draw order, and the total or outcome that the system gave them.

        `effects` maps the names of values on the sheet to the amounts by which the roll changes them.
      type: object
      properties:
        dice:
          type: array
          items:
            $ref: '#/components/schemas/Die'
        total:
          type: number
        outcome:
          type: string
        reason:
          type: string
          enum:
          - dice_budget
          - division_by_zero
          - out_of_range
        detail:
          type: object
        effects:
          type: object
          additionalProperties:
            type: integer
            format: int64
      required:
      - dice
    RevealRecord:
      description: '`seat` opened the hidden roll at seq `of`.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - reveal
        seat:
          type: string
        of:
          type: integer
          format: int64
        roll:
          $ref: '#/components/schemas/Roll'
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - of
      - roll
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    Roll:
      description: |-
        All that replays a roll, but its nonce. `overrides` names the `data` that replaced a sheet's values.

        `private` names the private sheets that it read, each with the seq of the record that sealed that version. `target` is the total that hits, and changes no result.
      type: object
      properties:
        system:
          type: string
        rules:
          type: integer
          format: int64
        formula:
          type: string
        seed:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        result:
          $ref: '#/components/schemas/Result'
        label:
          type: string
        character:
          type: string
        data:
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: string
        overrides:
          type: array
          items:
            type: string
        private:
          type: object
          additionalProperties:
            type: integer
            format: int64
        target:
          type: integer
          format: int64
      required:
      - system
      - rules
      - formula
      - seed
      - result
    RollFrame:
      description: Roll at a table that this socket has joined.
      type: object
      properties:
        type:
          type: string
          enum:
          - roll
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type: string
        system:
          description: By default, the table's.
          type:
          - string
          - 'null'
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
          - null
        label:
          description: Shown with the roll, and hidden with it.
          type:
          - string
          - 'null'
          maxLength: 500
        purpose:
          description: Shown to everyone, even for a hidden roll.
          type:
          - string
          - 'null'
          maxLength: 500
        character:
          description: The sheet whose values to use; `data` overrides them.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        data:
          description: 'Values by name: nested objects, or dotted keys.'
          type:
          - object
          - 'null'
        visibility:
          type: string
          description: GMs see every roll; a roller, all but `blind`.
          enum:
          - blind
          - gm
          - public
        id:
          description: Public. By default the nonce, or else random.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
        commit:
          description: The seat's pending commit.
          type:
          - string
          - 'null'
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        nonce:
          description: Random, and the same until the commit is spent.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
        witnessed:
          description: Have the table's witnesses add their secrets to the nonce.
          type: boolean
          default: false
        strict:
          description: Refuse a formula that probably does not say what was meant.
          type: boolean
          default: false
        call:
          description: The seq of the call that this roll answers.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        show:
          anyOf:
          - type: string
            description: Let everyone see a hidden roll's total, or its outcome.
            enum:
            - total
          - type: 'null'
        target:
          description: The total that hits. It changes no result.
          type:
          - integer
          - 'null'
          minimum: -9007199254740991
          maximum: 9007199254740991
          format: int64
        table:
          type: string
          maxLength: 100
      additionalProperties: false
      required:
      - type
      - formula
      - table
      examples:
      - type: roll
        formula: /r 2d20kh1 + 5 [Stealth]
        system: roll20
        commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
        nonce: '66114ba6a3b62f1953d0456123356f27'
        table: '992dbd75609c12f4b54a3bca72f5bb49'
    RollRecord:
      description: |-
        A roll: `roll` if it is public, else `sealed`, the hash of it. An empty nonce means server-seeded.

        After an intent, `secrets` has each witness's secret, or "" if it did not answer, and `nonce` is derived from them. `call` is the seq of the call that it answers. Until a reveal, `shown` is only the host's word.
      type: object
      properties:
        kind:
          type: string
          enum:
          - roll
        seat:
          type: string
        id:
          type: string
        commit:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        nonce:
          type: string
        next:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        visibility:
          type: string
          enum:
          - blind
          - gm
          - public
        purpose:
          type: string
        roll:
          $ref: '#/components/schemas/Roll'
        sealed:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        secrets:
          type: array
          items:
            type: string
        call:
          type: integer
          format: int64
        shown:
          $ref: '#/components/schemas/Shown'
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - id
      - commit
      - nonce
      - next
      - visibility
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    RollRequest:
      description: |-
        A request to roll.

        `commit` and `nonce` come together, and without them the roll is server-seeded. `id` makes the request safe to resend. Without `visibility` the roll is public, unless it reads a private sheet: then it is refused.
      type: object
      properties:
        formula:
          description: As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.
          type: string
        system:
          description: By default, the table's.
          type:
          - string
          - 'null'
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
          - null
        label:
          description: Shown with the roll, and hidden with it.
          type:
          - string
          - 'null'
          maxLength: 500
        purpose:
          description: Shown to everyone, even for a hidden roll.
          type:
          - string
          - 'null'
          maxLength: 500
        character:
          description: The sheet whose values to use; `data` overrides them.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        data:
          description: 'Values by name: nested objects, or dotted keys.'
          type:
          - object
          - 'null'
        visibility:
          type: string
          description: GMs see every roll; a roller, all but `blind`.
          enum:
          - blind
          - gm
          - public
        id:
          description: Public. By default the nonce, or else random.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
        commit:
          description: The seat's pending commit.
          type:
          - string
          - 'null'
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        nonce:
          description: Random, and the same until the commit is spent.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
        witnessed:
          description: Have the table's witnesses add their secrets to the nonce.
          type: boolean
          default: false
        strict:
          description: Refuse a formula that probably does not say what was meant.
          type: boolean
          default: false
        call:
          description: The seq of the call that this roll answers.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        show:
          anyOf:
          - type: string
            description: Let everyone see a hidden roll's total, or its outcome.
            enum:
            - total
          - type: 'null'
        target:
          description: The total that hits. It changes no result.
          type:
          - integer
          - 'null'
          minimum: -9007199254740991
          maximum: 9007199254740991
          format: int64
      additionalProperties: false
      required:
      - formula
    RollTable:
      description: |-
        Rows, and the `formula` whose total picks among them. A `deck` gives no row twice until it is reshuffled.

        `system` is the notation of the inline rolls in its rows: `roll20` or `foundry`.
      type: object
      properties:
        formula:
          type: string
        rows:
          type: array
          items:
            $ref: '#/components/schemas/RollTableRow'
        deck:
          type: boolean
          description: Left out when it is `false`.
        system:
          type: string
          description: Left out when it is `"roll20"`.
        description:
          type: string
      required:
      - formula
      - rows
    RollTableImport:
      description: The tables of one file, and `notes` on the file as a whole, such as the tables that could not be read.
      type: object
      properties:
        tables:
          type: array
          items:
            $ref: '#/components/schemas/ImportedRollTable'
        notes:
          type: array
          items:
            type: string
          description: Left out when it is `[]`.
      required:
      - tables
    RollTableInfo:
      description: |-
        A roll table. `seq` is the record that stated it, and `drawn` has the indices of a deck's drawn rows.

        The answer to a `PUT` also has `notes`, which say in plain words where its gaps and overlaps are.
      type: object
      properties:
        name:
          type: string
        formula:
          type: string
        rows:
          type: array
          items:
            $ref: '#/components/schemas/RollTableRow'
        seq:
          type: integer
          format: int64
        deck:
          type: boolean
          description: Left out when it is `false`.
        system:
          type: string
          description: Left out when it is `"roll20"`.
        description:
          type: string
        drawn:
          type: array
          items:
            type: integer
            format: int64
          description: Left out when it is `[]`.
        notes:
          type: array
          items:
            type: string
          description: Left out when it is `[]`.
      required:
      - name
      - formula
      - rows
      - seq
    RollTableList:
      description: A table's roll tables, oldest first.
      type: object
      properties:
        rolltables:
          type: array
          items:
            $ref: '#/components/schemas/RollTableSummary'
      required:
      - rolltables
    RollTableRecord:
      description: '`seat` put a roll table, or deleted it if `rolltable` is absent. A deck that is put starts whole.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - rolltable
        seat:
          type: string
        name:
          type: string
        rolltable:
          $ref: '#/components/schemas/RollTable'
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - name
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    RollTableRequest:
      description: |-
        A whole roll table. `new` says that it must not replace a different one of that name.

        With the `seq` that the roll table was read at, the edit is refused if another edit has changed it since.
      type: object
      properties:
        rows:
          type: array
          items:
            $ref: '#/components/schemas/RowRequest'
        formula:
          description: By default, one die that covers the rows.
          type:
          - string
          - 'null'
        deck:
          description: Give no row twice until it is reshuffled.
          type: boolean
          default: false
        system:
          type: string
          description: For the inline rolls in rows.
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
          default: roll20
        description:
          type:
          - string
          - 'null'
        new:
          type: boolean
          default: false
        seq:
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
      additionalProperties: false
      required:
      - rows
    RollTableRow:
      description: A row comes out for every total from `low` to `high`. Its plain `text` may hold inline rolls and draws.
      type: object
      properties:
        low:
          type: integer
          format: int64
        high:
          type: integer
          format: int64
        text:
          type: string
      required:
      - low
      - high
      - text
    RollTableSummary:
      description: A roll table without its rows. `size` is how many it has, and for a deck, `left` is how many are not drawn.
      type: object
      properties:
        name:
          type: string
        formula:
          type: string
        size:
          type: integer
          format: int64
        seq:
          type: integer
          format: int64
        deck:
          type: boolean
          description: Left out when it is `false`.
        left:
          type: integer
          format: int64
      required:
      - name
      - formula
      - size
      - seq
    RolledFrame:
      description: The reply to a `roll`. It may come before or after the roll's `entry`.
      type: object
      properties:
        type:
          type: string
          enum:
          - rolled
        record:
          $ref: '#/components/schemas/SignedRecord'
        roll:
          $ref: '#/components/schemas/Roll'
        text:
          type: string
        intent:
          $ref: '#/components/schemas/IntentRecord'
        follow_ups:
          $ref: '#/components/schemas/FollowUps'
        contents:
          $ref: '#/components/schemas/Contents'
        table:
          type: string
        id:
          type: string
      required:
      - type
      - record
      - table
      - id
      - text
      examples:
      - type: rolled
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '66114ba6a3b62f1953d0456123356f27'
          commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
          nonce: '66114ba6a3b62f1953d0456123356f27'
          next: f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319
          visibility: public
          roll:
            system: roll20
            rules: 1
            formula: /r 2d20kh1 + 5 [Stealth]
            seed: '1c1e1d5e8e68f8b865140897854ce6449a978fc4dc364faba1785d63b2ca89bd'
            result:
              dice:
              - sides: 20
                face: 12
              - sides: 20
                face: 2
                marks:
                - dropped
              total: 17
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 3
          prev: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
          time: 1767380469284
          hash: df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092
          sig: '147e80ad8539311fb9fb7769d0de2de5ba71f3262ad320aa7a35c12659bdf9c6e130ef8989e17993f399d57f8dfcbe2d56b916be36b051be94a6de1c69bb4f0e'
        text: 'Tom: 2d20kh1 + 5 [Stealth] -> [12, (2)] + 5 = 17'
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        id: '66114ba6a3b62f1953d0456123356f27'
    RowRequest:
      description: |-
        A row of a roll table. Give every row a range from `low` to `high`, or give none of them one.

        Rows without a range follow one another from 1, and each is as wide as its `weight`.
      type: object
      properties:
        text:
          type: string
        low:
          type:
          - integer
          - 'null'
          minimum: -9007199254740991
          maximum: 9007199254740991
          format: int64
        high:
          description: By default, `low`.
          type:
          - integer
          - 'null'
          minimum: -9007199254740991
          maximum: 9007199254740991
          format: int64
        weight:
          description: By default, 1.
          type:
          - integer
          - 'null'
          minimum: 1
          maximum: 1000000
          format: int64
      additionalProperties: false
      required:
      - text
    SavedMacro:
      description: A saved macro or formula, with the fields that its roll will have. A `shared` one is the whole table's.
      type: object
      properties:
        name:
          type: string
        formula:
          type: string
        system:
          type: string
        label:
          type: string
        purpose:
          type: string
        character:
          type: string
        data:
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: string
        visibility:
          type: string
          enum:
          - blind
          - gm
          - public
          description: Left out when it is `"public"`.
        shared:
          type: boolean
          description: Left out when it is `false`.
      required:
      - name
      - formula
    SavedMacroList:
      description: A seat's own macros and then the table's, each oldest first.
      type: object
      properties:
        macros:
          type: array
          items:
            $ref: '#/components/schemas/SavedMacro'
      required:
      - macros
    SavedMacroRequest:
      description: |-
        A macro or formula to save, with the fields that its roll will have.

        A `shared` one is a GM's, for the whole table. `new` says that it must not replace a different one of that name.
      type: object
      properties:
        formula:
          type: string
          maxLength: 10000
          minLength: 1
        system:
          description: For a single formula. By default, the table's.
          type:
          - string
          - 'null'
          enum:
          - roll20
          - foundry
          - middens
          - viscounts
          - roll20-macro
          - foundry-macro
          - null
        label:
          type:
          - string
          - 'null'
          maxLength: 500
        purpose:
          type:
          - string
          - 'null'
          maxLength: 500
        character:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        data:
          description: 'Values by name: nested objects, or dotted keys.'
          type:
          - object
          - 'null'
        visibility:
          type: string
          enum:
          - blind
          - gm
          - public
          default: public
        shared:
          type: boolean
          default: false
        new:
          type: boolean
          default: false
      additionalProperties: false
      required:
      - formula
    SealedOrder:
      description: A fight's order as its GMs see it, with the hidden combatants and the names of private sheets.
      type: object
      properties:
        type:
          type: string
          enum:
          - order
        order:
          type: array
          items:
            $ref: '#/components/schemas/Combatant'
        salt:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      required:
      - type
      - order
      - salt
    SealedSheet:
      description: One version of a private sheet, or its deletion if `sheet` is absent. `applies` is as in a `sheet` record.
      type: object
      properties:
        type:
          type: string
          enum:
          - sheet
        name:
          type: string
        sheet:
          $ref: '#/components/schemas/Sheet'
        applies:
          type: integer
          format: int64
        salt:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      required:
      - type
      - name
      - salt
    SealedTarget:
      description: The target of a call.
      type: object
      properties:
        type:
          type: string
          enum:
          - target
        target:
          anyOf:
          - type: integer
            format: int64
          - type: string
        salt:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      required:
      - type
      - target
      - salt
    SeatInfo:
      description: One person at a table.
      type: object
      properties:
        seat:
          type: string
        name:
          type: string
        role:
          type: string
          enum:
          - gm
          - player
          - spectator
      required:
      - seat
      - name
      - role
    SeatRecord:
      description: A new seat. `next` is its first commit; a spectator has none.
      type: object
      properties:
        kind:
          type: string
          enum:
          - seat
        seat:
          type: string
        name:
          type: string
        role:
          type: string
          enum:
          - gm
          - player
          - spectator
        next:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - name
      - role
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    SeatStats:
      description: |-
        One seat's statistics: how many `rolls` were counted, how many are still `sealed`, and its dice, smallest first.

        The usual sizes of die are counted, and up to 12 others. `uncounted` is how many dice it rolled of any further size.
      type: object
      properties:
        seat:
          type: string
        name:
          type: string
        rolls:
          type: integer
          format: int64
        sealed:
          type: integer
          format: int64
        dice:
          type: array
          items:
            $ref: '#/components/schemas/DieStats'
        uncounted:
          type: integer
          format: int64
          description: Left out when it is `0`.
        removed:
          type: boolean
          description: Left out when it is `false`.
        grades:
          $ref: '#/components/schemas/Grades'
      required:
      - seat
      - name
      - rolls
      - sealed
      - dice
    ServerFrame:
      description: What the service sends on the WebSocket. Pass over a `type` that you don't know.
      oneOf:
      - $ref: '#/components/schemas/JoinedFrame'
      - $ref: '#/components/schemas/LiveFrame'
      - $ref: '#/components/schemas/EntryFrame'
      - $ref: '#/components/schemas/RolledFrame'
      - $ref: '#/components/schemas/WitnessingFrame'
      - $ref: '#/components/schemas/LeftFrame'
      - $ref: '#/components/schemas/PongFrame'
      - $ref: '#/components/schemas/ErrorFrame'
      discriminator:
        propertyName: type
        mapping:
          joined: '#/components/schemas/JoinedFrame'
          live: '#/components/schemas/LiveFrame'
          entry: '#/components/schemas/EntryFrame'
          rolled: '#/components/schemas/RolledFrame'
          witnessing: '#/components/schemas/WitnessingFrame'
          left: '#/components/schemas/LeftFrame'
          pong: '#/components/schemas/PongFrame'
          error: '#/components/schemas/ErrorFrame'
    Sheet:
      description: A character. `owner` is a seat's id.
      type: object
      properties:
        owner:
          type: string
        values:
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: string
        notes:
          type: string
      required:
      - owner
      - values
    SheetInfo:
      description: |-
        A character sheet.

        `derived` is what the table's system works out from it, and `seq` is the record that last changed it. A `private` sheet is seen only by the GMs and its owner. A `shadowed` one shares its name with another that this seat sees, and that name means the other.
      type: object
      properties:
        name:
          type: string
        owner:
          type: string
        values:
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: string
        derived:
          type: object
        seq:
          type: integer
          format: int64
        notes:
          type: string
        private:
          type: boolean
          description: Left out when it is `false`.
        shadowed:
          type: boolean
          description: Left out when it is `false`.
      required:
      - name
      - owner
      - values
      - derived
      - seq
    SheetList:
      description: A table's sheets, or a page of them. If it has `next`, ask again with that as `after`.
      type: object
      properties:
        sheets:
          type: array
          items:
            $ref: '#/components/schemas/SheetInfo'
        next:
          type: string
      required:
      - sheets
    SheetRecord:
      description: |-
        `seat` put a sheet, or deleted it if `sheet` is absent.

        With `applies`, the edit is the effects of the hidden roll at that seq.
      type: object
      properties:
        kind:
          type: string
          enum:
          - sheet
        seat:
          type: string
        name:
          type: string
        sheet:
          $ref: '#/components/schemas/Sheet'
        applies:
          type: integer
          format: int64
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - name
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    SheetRequest:
      description: |-
        A whole sheet. `new` says that it must not exist yet, and applies the rules for a starting character.

        With the `seq` that the sheet was read at, the edit is refused if a roll or another edit changed it since.
      type: object
      properties:
        values:
          description: 'Values by name: nested objects, or dotted keys.'
          type: object
        notes:
          type:
          - string
          - 'null'
        new:
          type: boolean
          default: false
        owner:
          description: A seat's id. Only a GM may change it.
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
        seq:
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        private:
          description: Only the GMs and its owner see it. By default, as it was.
          type:
          - boolean
          - 'null'
      additionalProperties: false
      required:
      - values
    Shown:
      description: 'What a hidden roll shows to everyone: its outcome if it has one, and otherwise its total.'
      type: object
      properties:
        total:
          type: number
        outcome:
          type: string
    SignedRecord:
      description: One signed event in a table's log. Pass over a `kind` that you don't know.
      oneOf:
      - $ref: '#/components/schemas/TableRecord'
      - $ref: '#/components/schemas/SeatRecord'
      - $ref: '#/components/schemas/IntentRecord'
      - $ref: '#/components/schemas/RollRecord'
      - $ref: '#/components/schemas/RevealRecord'
      - $ref: '#/components/schemas/KeepRecord'
      - $ref: '#/components/schemas/SheetRecord'
      - $ref: '#/components/schemas/PrivateSheetRecord'
      - $ref: '#/components/schemas/CallRecord'
      - $ref: '#/components/schemas/CloseRecord'
      - $ref: '#/components/schemas/UnsealRecord'
      - $ref: '#/components/schemas/InitiativeRecord'
      - $ref: '#/components/schemas/TurnRecord'
      - $ref: '#/components/schemas/RollTableRecord'
      - $ref: '#/components/schemas/ReshuffleRecord'
      - $ref: '#/components/schemas/ReseedRecord'
      - $ref: '#/components/schemas/RelinkRecord'
      - $ref: '#/components/schemas/UnseatRecord'
      - $ref: '#/components/schemas/EndRecord'
      discriminator:
        propertyName: kind
        mapping:
          table: '#/components/schemas/TableRecord'
          seat: '#/components/schemas/SeatRecord'
          intent: '#/components/schemas/IntentRecord'
          roll: '#/components/schemas/RollRecord'
          reveal: '#/components/schemas/RevealRecord'
          keep: '#/components/schemas/KeepRecord'
          sheet: '#/components/schemas/SheetRecord'
          privatesheet: '#/components/schemas/PrivateSheetRecord'
          call: '#/components/schemas/CallRecord'
          close: '#/components/schemas/CloseRecord'
          unseal: '#/components/schemas/UnsealRecord'
          initiative: '#/components/schemas/InitiativeRecord'
          turn: '#/components/schemas/TurnRecord'
          rolltable: '#/components/schemas/RollTableRecord'
          reshuffle: '#/components/schemas/ReshuffleRecord'
          reseed: '#/components/schemas/ReseedRecord'
          relink: '#/components/schemas/RelinkRecord'
          unseat: '#/components/schemas/UnseatRecord'
          end: '#/components/schemas/EndRecord'
    Spellcasting:
      description: The highest spell level tied to a trait, and the levels that each gain one bonus spell.
      type: object
      properties:
        can_cast:
          type: boolean
        max_level:
          type: integer
          format: int64
        bonus_levels:
          type: array
          items:
            type: integer
            format: int64
      required:
      - can_cast
      - bonus_levels
    Stats:
      description: |-
        A table's statistics, for every seat that has rolled, oldest first.

        `rolls` is how many rolls were counted, which includes the `revealed` ones but not those still `sealed`. `tests` is how many of the seats' dice have a `fit`, and `text` sums them up.
      type: object
      properties:
        rolls:
          type: integer
          format: int64
        revealed:
          type: integer
          format: int64
        sealed:
          type: integer
          format: int64
        tests:
          type: integer
          format: int64
        text:
          type: string
        seats:
          type: array
          items:
            $ref: '#/components/schemas/SeatStats'
        grades:
          $ref: '#/components/schemas/Grades'
      required:
      - rolls
      - revealed
      - sealed
      - tests
      - text
      - seats
    SystemInfo:
      description: |-
        A system, with its newest rules version and the names of its look-ups.

        One with `macros` reads whole macros. A preview chooses it, so a form need not offer it.
      type: object
      properties:
        system:
          type: string
        title:
          type: string
        rules:
          type: integer
          format: int64
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Example'
        lookups:
          type: array
          items:
            type: string
        macros:
          type: boolean
          description: Left out when it is `false`.
      required:
      - system
      - title
      - rules
      - examples
      - lookups
    SystemList:
      description: Every system.
      type: object
      properties:
        systems:
          type: array
          items:
            $ref: '#/components/schemas/SystemInfo'
      required:
      - systems
    TableInfo:
      description: |-
        A table as one of its seats sees it. `public_url` is where links should point, if the host has set that.

        Without one, a caller on the service's own computer gets `network_urls`, at which other devices may reach it.
      type: object
      properties:
        you:
          $ref: '#/components/schemas/You'
        public_url:
          type: string
        network_urls:
          type: array
          items:
            type: string
        table:
          type: string
        name:
          type: string
        system:
          type: string
        key:
          type: string
        head:
          $ref: '#/components/schemas/Head'
        seats:
          type: array
          items:
            $ref: '#/components/schemas/SeatInfo'
        ended:
          type: boolean
          description: Left out when it is `false`.
      required:
      - you
      - table
      - name
      - system
      - key
      - head
      - seats
    TableList:
      description: A page of tables. If it has `next`, ask again with that as `after`. An organiser also gets their own details.
      type: object
      properties:
        tables:
          type: array
          items:
            $ref: '#/components/schemas/TableSummary'
        next:
          type: string
        organiser:
          $ref: '#/components/schemas/OrganiserInfo'
      required:
      - tables
    TableRecord:
      description: 'A table''s first record: its name, default system and public key.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - table
        name:
          type: string
        system:
          type: string
        key:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - name
      - system
      - key
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    TableSummary:
      description: A table and its present seats. `key` is its public key.
      type: object
      properties:
        table:
          type: string
        name:
          type: string
        system:
          type: string
        key:
          type: string
        head:
          $ref: '#/components/schemas/Head'
        seats:
          type: array
          items:
            $ref: '#/components/schemas/SeatInfo'
        ended:
          type: boolean
          description: Left out when it is `false`.
      required:
      - table
      - name
      - system
      - key
      - head
      - seats
    TraitName:
      description: A trait's name on a sheet, and its code in the shorthand.
      type: object
      properties:
        name:
          type: string
        code:
          type: string
      required:
      - name
      - code
    Traits:
      description: The Virtues in opposed pairs, the Traumas, and the ranges of `virtue`, `hardened`, `failed` and `level`.
      type: object
      properties:
        virtues:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/TraitName'
        traumas:
          type: array
          items:
            $ref: '#/components/schemas/Trauma'
        ranges:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Range'
      required:
      - virtues
      - traumas
      - ranges
    Trauma:
      description: A Trauma and its two scores.
      type: object
      properties:
        name:
          type: string
        hardened:
          $ref: '#/components/schemas/TraitName'
        failed:
          $ref: '#/components/schemas/TraitName'
      required:
      - name
      - hardened
      - failed
    TurnRecord:
      description: The GM `seat` gave the turn to the combatant whose id is `turn`.
      type: object
      properties:
        kind:
          type: string
          enum:
          - turn
        seat:
          type: string
        round:
          type: integer
          format: int64
        turn:
          type: string
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - round
      - turn
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    TurnRequest:
      description: |-
        A request to pass the turn on, or back.

        With the `round` and `turn` that you saw, nothing is done if the turn has moved since, so it is safe to resend.
      type: object
      properties:
        step:
          type: string
          enum:
          - back
          - next
          default: next
        round:
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        turn:
          type:
          - string
          - 'null'
          maxLength: 100
          minLength: 1
      additionalProperties: false
    UnsealRecord:
      description: |-
        The GM `seat` opened the private sheet's version or the call's target at seq `opens`.

        With `public`, that version was the sheet's last, and it is an ordinary sheet from here on.
      type: object
      properties:
        kind:
          type: string
          enum:
          - unseal
        seat:
          type: string
        opens:
          type: integer
          format: int64
        contents:
          $ref: '#/components/schemas/Contents'
        public:
          type: boolean
          description: Left out when it is `false`.
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - opens
      - contents
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    UnseatRecord:
      description: '`seat` was removed. `by` is absent for the host.'
      type: object
      properties:
        kind:
          type: string
          enum:
          - unseat
        seat:
          type: string
        by:
          type: string
        v:
          type: integer
          format: int64
        table:
          type: string
          maxLength: 32
          minLength: 32
          pattern: ^[0-9a-f]{32}$
        seq:
          type: integer
          format: int64
        prev:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        time:
          type: integer
          format: int64
        hash:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
        sig:
          type: string
          pattern: ^[0-9a-f]{128}$
      required:
      - kind
      - seat
      - v
      - table
      - seq
      - prev
      - time
      - hash
      - sig
    ValueChange:
      description: |-
        A change to one number on a sheet. Give one of `by`, `to` and `roll`.

        With `roll`, the change is that roll's total multiplied by `times`, without any fraction: -1 is damage, -0.5 half damage and 1 healing. `to` may add a value that the sheet lacks.
      type: object
      properties:
        value:
          description: The value's name, such as `hp`.
          type: string
          maxLength: 200
          minLength: 1
        by:
          anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
            format: int64
          - type: number
            minimum: -9007199254740991
            maximum: 9007199254740991
          - type: 'null'
        to:
          anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
            format: int64
          - type: number
            minimum: -9007199254740991
            maximum: 9007199254740991
          - type: 'null'
        roll:
          description: The seq of a roll, or of its reveal or keep.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        part:
          description: Which of a macro's `totals`, from 0.
          type:
          - integer
          - 'null'
          minimum: 0
          maximum: 9007199254740991
          format: int64
        times:
          anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
            format: int64
          - type: number
            minimum: -9007199254740991
            maximum: 9007199254740991
          - type: 'null'
        limit:
          anyOf:
          - anyOf:
            - type: integer
              minimum: -9007199254740991
              maximum: 9007199254740991
              format: int64
            - type: number
              minimum: -9007199254740991
              maximum: 9007199254740991
            description: Where the change stops, such as 0 or the most hit points.
          - type: 'null'
        id:
          description: Random text that makes the request safe to resend.
          type:
          - string
          - 'null'
          maxLength: 128
          pattern: ^[ -~]+$
      additionalProperties: false
      required:
      - value
    WallLinks:
      description: The read-only token of an organiser's wall, with the links of its page and of its overlay.
      type: object
      properties:
        token:
          type: string
        link:
          type: string
        overlay:
          type: string
      required:
      - token
      - link
      - overlay
    WallPage:
      description: |-
        What is new at an organiser's tables, with the rolls oldest first.

        `tables` has those that the query did not know. Send `after` with the next query. A table that it lacks is gone.
      type: object
      properties:
        name:
          type: string
        tables:
          type: array
          items:
            $ref: '#/components/schemas/WallTable'
        rolls:
          type: array
          items:
            $ref: '#/components/schemas/WallRoll'
        after:
          type: object
          additionalProperties:
            type: integer
            format: int64
      required:
      - name
      - tables
      - rolls
      - after
    WallQuery:
      description: 'What a wall has seen: the `after` of the last answer that it got, or nothing at first.'
      type: object
      properties:
        after:
          type:
          - object
          - 'null'
          propertyNames:
            maxLength: 32
            minLength: 32
            pattern: ^[0-9a-f]{32}$
          additionalProperties:
            type: integer
            minimum: 0
            maximum: 9007199254740991
            format: int64
          maxProperties: 2000
      additionalProperties: false
    WallRoll:
      description: |-
        A public roll, a roll that shows its total, a reveal or a keep. `who` is the name of the roller.

        A reveal or a keep comes with the `original` roll, and a witnessed roll with its `intent`.
      type: object
      properties:
        record:
          $ref: '#/components/schemas/SignedRecord'
        text:
          type: string
        who:
          type: string
        original:
          $ref: '#/components/schemas/RollRecord'
        intent:
          $ref: '#/components/schemas/IntentRecord'
      required:
      - record
      - text
      - who
    WallTable:
      description: One table of a wall. `key` is its public key.
      type: object
      properties:
        table:
          type: string
        name:
          type: string
        system:
          type: string
        key:
          type: string
      required:
      - table
      - name
      - system
      - key
    Witness:
      description: A device of `seat`, which holds the secret whose hash is `lock`. `name` is the seat's, for receipts.
      type: object
      properties:
        seat:
          type: string
        name:
          type: string
        lock:
          type: string
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      required:
      - seat
      - name
      - lock
    WitnessFrame:
      description: Offer a lock for the next witnessed roll, in place of this socket's last one. Omit `lock` to withdraw it.
      type: object
      properties:
        type:
          type: string
          enum:
          - witness
        table:
          type: string
          maxLength: 100
        lock:
          type:
          - string
          - 'null'
          maxLength: 64
          minLength: 64
          pattern: ^[0-9a-f]{64}$
      additionalProperties: false
      required:
      - type
      - table
      examples:
      - type: witness
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        lock: ee37f8cb2ed35af6acd996eed6b0e187cee3269ffea06d6100bcd816cbce3090
    WitnessingFrame:
      description: The reply to a `witness`. An intent may now name `lock`. If there is none, the socket has withdrawn its
        lock.
      type: object
      properties:
        type:
          type: string
          enum:
          - witnessing
        table:
          type: string
        lock:
          type: string
      required:
      - type
      - table
      examples:
      - type: witnessing
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        lock: ee37f8cb2ed35af6acd996eed6b0e187cee3269ffea06d6100bcd816cbce3090
    You:
      description: The seat that made the request. `commit` is its pending commit, if it may roll.
      type: object
      properties:
        seat:
          type: string
        role:
          type: string
          enum:
          - gm
          - player
          - spectator
        commit:
          type: string
      required:
      - seat
      - role
  examples:
    bad_request:
      value:
        error:
          code: bad_request
          message: '"visiblity" is not a field of this request. Did you mean "visibility"?'
    visibility_needed:
      value:
        error:
          code: visibility_needed
          message: 'This roll reads a private sheet. Send "visibility": "gm" to hide it, or "public" to show everyone the
            sheet''s name and the values that it uses.'
    unauthorized:
      value:
        error:
          code: unauthorized
          message: This link or token does not open that table. It may be incomplete or out of date, or the host may have
            deleted the table. Ask whoever gave it to you.
    forbidden:
      value:
        error:
          code: forbidden
          message: Only a GM may add a seat. Ask yours.
    not_found:
      value:
        error:
          code: not_found
          message: This table has no sheet "Mara". Create it first, or list the sheets.
    commit_spent:
      value:
        error:
          code: commit_spent
          message: That commit was spent, by another roll of this seat or by a reseed. Check the latest records, then roll
            again with the commit 5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee.
          commit: '5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee'
    id_reused:
      value:
        error:
          code: id_reused
          message: 'That id was used for another roll, #4. Give this one a new id.'
    table_full:
      value:
        error:
          code: table_full
          message: This table has its 2 seats. Remove one first.
    table_ended:
      value:
        error:
          code: table_ended
          message: This table has ended, and is read-only. Ask the host for a new one.
    table_limit:
      value:
        error:
          code: table_limit
          message: You may have 20 tables. Delete one, or ask the host to allow more.
    name_taken:
      value:
        error:
          code: name_taken
          message: Someone at this table has that name. Choose another; or if it is your seat, ask the GM for its link.
    last_gm:
      value:
        error:
          code: last_gm
          message: A table needs a GM. Add another before you remove this one.
    not_hidden:
      value:
        error:
          code: not_hidden
          message: 'Record #4 has no hidden roll, sealed target or private sheet to reveal.'
    not_pending:
      value:
        error:
          code: not_pending
          message: 'Record #4 waits for no choice. Roll with "keep choose" to choose dice.'
    already_kept:
      value:
        error:
          code: already_kept
          message: 'Other dice were kept already, in record #10. That choice stands.'
    cannot_apply:
      value:
        error:
          code: cannot_apply
          message: 'Record #12 is not a hidden roll. A public roll changes its sheet by itself.'
    already_answered:
      value:
        error:
          code: already_answered
          message: 'You answered call #22 already, with roll #23. That stands.'
    call_closed:
      value:
        error:
          code: call_closed
          message: 'Call #25 was closed. Ask the GM if you should still roll.'
    no_fight:
      value:
        error:
          code: no_fight
          message: No fight is under way. Roll initiative first.
    sheet_exists:
      value:
        error:
          code: sheet_exists
          message: This table has a sheet "Mara". Spell it just so, or pick another name.
    sheet_changed:
      value:
        error:
          code: sheet_changed
          message: Mara's sheet changed since you read it. Read it again, and redo your edit.
    rolltable_exists:
      value:
        error:
          code: rolltable_exists
          message: This table has a roll table "Loot". Pick another name, or replace it.
    rolltable_changed:
      value:
        error:
          code: rolltable_changed
          message: '"Loot" changed since you read it. Read it again, and redo your edit.'
    macro_exists:
      value:
        error:
          code: macro_exists
          message: There is a macro "Bite" already. Pick another name, or replace it.
    too_large:
      value:
        error:
          code: too_large
          message: A request may have 65,536 bytes. Send only the values that the formula uses.
    bad_formula:
      value:
        error:
          code: bad_formula
          message: The formula ends too soon. Add a number or dice, such as 2 or 1d6.
          position: 9
    rate_limited:
      value:
        error:
          code: rate_limited
          message: 'Too many requests: the limit is 20 a second. Wait a moment, and send it again.'
          retry_after: 0.05
    internal:
      value:
        error:
          code: internal
          message: The service has a fault. Tell the host, whose log shows where.
    store_unavailable:
      value:
        error:
          code: store_unavailable
          message: The store is unavailable, so this may or may not have been stored. Send the same request again in a moment.
          retry_after: 1
    create_table_1:
      summary: A table and its GM
      value:
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        seat: fb13430abc1947a7
        token: fb13430abc1947a761c07072584bcc7eeb7d0740ba019fb8822f120b3b5e51a6
        link: http://127.0.0.1:8765/table#992dbd75609c12f4b54a3bca72f5bb49.fb13430abc1947a761c07072584bcc7eeb7d0740ba019fb8822f120b3b5e51a6
    make_invite_1:
      summary: For five players
      value:
        invite: e107e5237ea156b2
        role: player
        by: fb13430abc1947a7
        expires: 1767466851963
        used: 0
        uses: 5
        token: e107e5237ea156b23735e6ae4750720682ea25c8986e25ec890e00af21199403
        link: http://127.0.0.1:8765/join#992dbd75609c12f4b54a3bca72f5bb49.e107e5237ea156b23735e6ae4750720682ea25c8986e25ec890e00af21199403
    list_invites_1:
      summary: One invite
      value:
        invites:
        - invite: e107e5237ea156b2
          role: player
          by: fb13430abc1947a7
          expires: 1767466851963
          used: 0
          uses: 5
    draw_qr_code_1:
      summary: An address
      value:
        rows:
        - '1111111001110110001111111'
        - '1000001000101001001000001'
        - '1011101010000000001011101'
        - '1011101010101100101011101'
        - '1011101011011010001011101'
        - '1000001010110111101000001'
        - '1111111010101010101111111'
        - '0000000011100011000000000'
        - '1011111001110101101111100'
        - '1000110110001010010000010'
        - '1100111010010111011011011'
        - '0100110111100000110000001'
        - '0000011000000100001110111'
        - '1101010001101010000001010'
        - '1011001111100011010101011'
        - '1010000100001011000001001'
        - '1011101110001001111110100'
        - '0000000011100000100011100'
        - '1111111000111000101011111'
        - '1000001010010001100011011'
        - '1011101011110001111111111'
        - '1011101011101101101110111'
        - '1011101010100110110000101'
        - '1000001000101101101111001'
        - '1111111010101011001111111'
    add_seat_1:
      summary: A player
      value:
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        seat: '7a5d684380afd6ad'
        token: '7a5d684380afd6ad8714ecc8ecc92a2ffff6f7eaed697a71fb22d1e4086d7c38'
        link: http://127.0.0.1:8765/table#992dbd75609c12f4b54a3bca72f5bb49.7a5d684380afd6ad8714ecc8ecc92a2ffff6f7eaed697a71fb22d1e4086d7c38
    add_seat_2:
      summary: Safe to resend
      value:
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        seat: '7a5d684380afd6ad'
        token: '7a5d684380afd6ad8714ecc8ecc92a2ffff6f7eaed697a71fb22d1e4086d7c38'
        link: http://127.0.0.1:8765/table#992dbd75609c12f4b54a3bca72f5bb49.7a5d684380afd6ad8714ecc8ecc92a2ffff6f7eaed697a71fb22d1e4086d7c38
    relink_seat_1:
      summary: A new link
      value:
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        seat: '7a5d684380afd6ad'
        token: '7a5d684380afd6ad8b2b0cf16e54431e493e8122f8244d7f28d944d4d4f86950'
        link: http://127.0.0.1:8765/table#992dbd75609c12f4b54a3bca72f5bb49.7a5d684380afd6ad8b2b0cf16e54431e493e8122f8244d7f28d944d4d4f86950
    read_table_1:
      summary: As a player sees it
      value:
        you:
          seat: '7a5d684380afd6ad'
          role: player
          commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
        table: '992dbd75609c12f4b54a3bca72f5bb49'
        name: Friday night
        system: roll20
        key: '02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61'
        head:
          seq: 2
          hash: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
        seats:
        - seat: fb13430abc1947a7
          name: Ines
          role: gm
        - seat: '7a5d684380afd6ad'
          name: Tom
          role: player
    list_tables_1:
      summary: The only page
      value:
        tables:
        - table: '992dbd75609c12f4b54a3bca72f5bb49'
          name: Friday night
          system: roll20
          key: '02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61'
          head:
            seq: 2
            hash: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
          seats:
          - seat: fb13430abc1947a7
            name: Ines
            role: gm
          - seat: '7a5d684380afd6ad'
            name: Tom
            role: player
    roll_1:
      summary: A fair roll, with a commit and a nonce
      value:
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '66114ba6a3b62f1953d0456123356f27'
          commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
          nonce: '66114ba6a3b62f1953d0456123356f27'
          next: f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319
          visibility: public
          roll:
            system: roll20
            rules: 1
            formula: /r 2d20kh1 + 5 [Stealth]
            seed: '1c1e1d5e8e68f8b865140897854ce6449a978fc4dc364faba1785d63b2ca89bd'
            result:
              dice:
              - sides: 20
                face: 12
              - sides: 20
                face: 2
                marks:
                - dropped
              total: 17
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 3
          prev: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
          time: 1767380469284
          hash: df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092
          sig: '147e80ad8539311fb9fb7769d0de2de5ba71f3262ad320aa7a35c12659bdf9c6e130ef8989e17993f399d57f8dfcbe2d56b916be36b051be94a6de1c69bb4f0e'
        text: 'Tom: 2d20kh1 + 5 [Stealth] -> [12, (2)] + 5 = 17'
    roll_2:
      summary: 'Server-seeded: the host could choose the dice'
      value:
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '9b1f6c0e52d74a38b6e0c4f17a2d8e53'
          commit: f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319
          nonce: ''
          next: '5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee'
          visibility: public
          roll:
            system: roll20
            rules: 1
            formula: '4d6dl1'
            seed: '7eec51f510198d7ca3c3fcdd54ef3abf6d33a181bf3a1bb017be8fb73e79a12a'
            result:
              dice:
              - sides: 6
                face: 1
                marks:
                - dropped
              - sides: 6
                face: 2
              - sides: 6
                face: 5
              - sides: 6
                face: 3
              total: 10
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 4
          prev: df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092
          time: 1767380486605
          hash: e1dac36db939bac2a3b73295ca32399caac40d719b624695733ca57d17081235
          sig: '8d8ac9f05a5b87a1974871abd22520bd1d12f4ab8c5dfa766d1ebd447c8d0e97a808146fb850d3622b73954a5a075db3fa680ccec22bbc8fd32d509ac049d003'
        text: 'Tom: 4d6dl1 -> [(1), 2, 5, 3] = 10 (server-seeded)'
    roll_3:
      summary: Witnessed
      value:
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '04136f46c01da6878394d244e6b769ff'
          commit: '5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee'
          nonce: '02cda1c0b66467a988fa28f3c5203f79022984ae219e920a2ce932e79eb568bf'
          next: '5f0ad81946a944f90f61afe91e9ccf68a2ac1d6b726e764800c2194a2e409a7c'
          visibility: public
          roll:
            system: roll20
            rules: 1
            formula: '1d20 + 3'
            seed: '7db71677802b6058ab901ed05a29bef758b4ea9179483efb9674e65885ee139b'
            result:
              dice:
              - sides: 20
                face: 17
              total: 20
          secrets:
          - '03417ab66e6606a7f4bf61de9f4b657a9ea74212c864cdc5beee44f987313134'
          - '8575af1e286055dd7f8c1c626b8bfd3902ebc9ba5c12783eb8e9165efada5777'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 6
          prev: f9853c2a291a2db350ee3585ced0a080d980dc8d705af180250ad77802e0ccc9
          time: 1767380521247
          hash: '9e6966354a13a63d7cd1d9186af85d460f8dbf00dc3e1d1d0d68462ee0cdf94f'
          sig: '2fd15856a0a4ac74d6f12ea1b17f8f906dd735ba51bfad5366745f1f1363b4a0f30df2aace11ad791f4644680a893e444c90b0c3b60da971c346db47a7beb00c'
        text: 'Tom: 1d20 + 3 -> [17] + 3 = 20 (witnessed by Ines)'
    roll_4:
      summary: Hidden, as its roller sees it
      value:
        record:
          kind: roll
          seat: fb13430abc1947a7
          id: '682d019a73b514455c567af3531fd819'
          commit: cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584
          nonce: '682d019a73b514455c567af3531fd819'
          next: d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649
          visibility: gm
          purpose: the troll's attack
          sealed: '535f0f2bd74d4d1193ed0d22f8bb24c7c19edcb27ebcd6bf35eaa9fff94dc1b9'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 7
          prev: '9e6966354a13a63d7cd1d9186af85d460f8dbf00dc3e1d1d0d68462ee0cdf94f'
          time: 1767380538568
          hash: '4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d'
          sig: '59ed574b21fd021539ca28220944a7256fe042d38754c12f1e563df76b9058713505de8e46dc7aa3f62aa73a94fee3390aa8f261c7b961fa7ace160713d6010d'
        roll:
          system: roll20
          rules: 1
          formula: '1d20 + 7'
          seed: '68ff9df90bc0163082dcba678af08cc1a195c4f4c2d5d9f2f32edc675002082c'
          result:
            dice:
            - sides: 20
              face: 15
            total: 22
        text: 'Ines: 1d20 + 7 -> [15] + 7 = 22 (hidden roll; for: the troll''s attack)'
    roll_5:
      summary: With dice to choose, by keep
      value:
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '7d6c77eb49d42bb10a43972800cdb9ea'
          commit: '5f0ad81946a944f90f61afe91e9ccf68a2ac1d6b726e764800c2194a2e409a7c'
          nonce: '7d6c77eb49d42bb10a43972800cdb9ea'
          next: '8f6107b4f0ed43926e4f03111cc6aa6d9e19a3bf927102ea0ae0d2089266501f'
          visibility: public
          roll:
            system: middens
            rules: 1
            formula: VaHV 12 keep choose
            seed: '5eedff1da0061c56e0e5964729b3f9237f7cfe32b2fd6c81dfef7f75615677d3'
            result:
              dice:
              - sides: 12
                face: 5
              - sides: 12
                face: 9
              - sides: 12
                face: 12
              outcome: pending
              detail:
                dc: 12
                keep: 2
                modifier: 0
            data:
              Hardened Violence: 1
              Valorous: 3
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 9
          prev: f1a766d05fa0c91062154e69092ea92c101eed5e0cc806f453b9a38fd2a6e16b
          time: 1767380573210
          hash: '7b8546e845fadbe0160db2efcd75c7221f14f17efce52a2b461f65e6da54d716'
          sig: e07abb10291e3151f622183138361ff75f13a3054b059fedc20a2bc47c76a28d2351a43d76794563fb001ba8b274fad8d638cefd021216f8fd1df8ad9cbecb02
        text: 'Tom: Valorous/Hardened Violence vs 12 -> 5 9 12 -> choose 2 to keep'
    roll_6:
      summary: Hidden, with effects to apply; put Mara's viscounts sheet first
      value:
        record:
          kind: roll
          seat: fb13430abc1947a7
          id: '2d72a858a62cc514c461d4b007c831b5'
          commit: d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649
          nonce: '2d72a858a62cc514c461d4b007c831b5'
          next: '792a3ab8432accaaba9fad06d2315bde802f95a39cc42b483343e2124177b82c'
          visibility: gm
          sealed: '09a3e237e6b0ef8cd85bedc1e44e543ce112103bfeef24badcb28d7589fc3304'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 14
          prev: '3a01d7a7a4f54401e21af805b92cc8d510527f18bf283ab2a9684bd79756b1dc'
          time: 1767380659815
          hash: f7bdf678a0e1f63d89be763f2ebf792feca3ac2dbe46acb69d5909456fa54c60
          sig: aae5489d95055549358a7f5f49d0ab3ce9e36e5fcc7ee4c861f8115292e2081c615cbb7bc3c114bc0efb9f2d29076e1c32c5ae1e9df2b7ffdc2a0cc34fe5770d
        roll:
          system: viscounts
          rules: 1
          formula: resist Gambling
          seed: cf568dc45edc859619d2cab687b29fce999e2ddfbfdcc7cd68e3aaeedcbe4078
          result:
            dice:
            - sides: 10
              face: 7
              term: 1
            - sides: 10
              face: 9
              term: 1
            - sides: 10
              face: 1
              term: 1
            outcome: succumbed
            detail:
              spirit: 0
              stake: Luck
              vice: 9
            effects:
              vice.Gambling: 1
          character: Mara
          data:
            Spirit: 0
            vice.Gambling: 3
        text: 'Mara: resist Gambling -> Spirit no dice, Vice 9 7 1 -> 0 vs 9, succumbed, box 4 of 10, Luck at stake (rolled
          by Ines; hidden roll; the sheet changes only when a GM applies it)'
    roll_7:
      summary: A whole macro
      value:
        record:
          kind: roll
          seat: '7a5d684380afd6ad'
          id: '68f76fb74b57252510d13bc71187aa7e'
          commit: '8f6107b4f0ed43926e4f03111cc6aa6d9e19a3bf927102ea0ae0d2089266501f'
          nonce: '68f76fb74b57252510d13bc71187aa7e'
          next: '092f1a42992ad437ea271043d122564854a705abb080d281e5bc71c4b9a51e30'
          visibility: public
          roll:
            system: roll20-macro
            rules: 1
            formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
            seed: d6c7097df50c2b35ddeb52d5ef691658b388c20bd2061fdff65c2f8ae0c118cc
            result:
              dice:
              - sides: 20
                face: 1
              - sides: 6
                face: 5
                term: 1
              - sides: 6
                face: 3
                term: 1
              detail:
                messages:
                - fields:
                  - name:
                    - Hit
                    value:
                    - roll: 0
                  - name:
                    - Damage
                    value:
                    - roll: 1
                  title:
                  - Bite
                rolls:
                - dice:
                  - 0
                  - 1
                  formula: '1d20+4'
                  total: 5
                - dice:
                  - 1
                  - 3
                  formula: '2d6'
                  total: 8
                totals:
                - 5
                - 8
            data:
              Bonus: 4
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 16
          prev: '9058ff0b91e3f31be506c90531857bae70758c820db736fbb0edccff8f092bb4'
          time: 1767380694457
          hash: '50409ee567374b439fa0c5173a8a2dfdd6bf0310ef21c8667da286215237c993'
          sig: '0b46310cee2da83602d45289424ba39e1ffb5fdd2d8e64f8682cadd9d9a1cb36905b1c230de2419a4f6e24ef64bc71cb855e5ed7bbf03207d98286b079785100'
        text: 'Tom: Bite: Hit 5 [1], Damage 8 [5, 3]'
    roll_8:
      summary: A draw; put the roll table Loot first
      value:
        record:
          kind: roll
          seat: fb13430abc1947a7
          id: '9f609b2419eeddd71cd33220f93d858c'
          commit: '792a3ab8432accaaba9fad06d2315bde802f95a39cc42b483343e2124177b82c'
          nonce: '9f609b2419eeddd71cd33220f93d858c'
          next: d4398278f9387a2925690737783b14952658775da260c5bb28d8a32688b8c90e
          visibility: public
          roll:
            system: roll20-macro
            rules: 1
            formula: '1t[Loot]'
            seed: f888377ba6f24140eab99bb90deba236c9577172ef5e7a2d8ae0728994b5e366
            result:
              dice:
              - sides: 4
                face: 3
              - sides: 6
                face: 4
                term: 1
              - sides: 6
                face: 1
                term: 1
              total: 5
              detail:
                draws:
                - dice:
                  - 0
                  - 1
                  rows:
                  - row: 1
                    text:
                    - roll: 1
                    - ' coppers'
                  table: Loot
                  total: 3
                messages:
                - text:
                  - roll: 0
                rolls:
                - draws:
                  - 0
                  formula: '1t[Loot]'
                  only_draws: true
                  total: 5
                - dice:
                  - 1
                  - 3
                  formula: '2d6'
                  total: 5
                totals:
                - 5
            data:
              t[Loot]: 17
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 18
          prev: '3de2f6c869858f734f31b7ad15f74c41af8b5780c86bb890c695359de5ff0355'
          time: 1767380729099
          hash: a25e10e8816ca2e51f377a3040a525d9d6d004085fd8765358690e3a9184049b
          sig: d2135caed6a6cdca78530020bc6b5c23a0a46e41781987d5d438a0cc8ea370b1a016f2ad0bf700bb9b66951feef91ea5ea3bbec5e844fe7aa7ac3ee07879320f
        text: 'Ines: Loot: 5 [4, 1] coppers'
    roll_9:
      summary: Hidden, but for its total
      value:
        record:
          kind: roll
          seat: fb13430abc1947a7
          id: '40c78f2911bf5d25b156731b882a00f3'
          commit: d4398278f9387a2925690737783b14952658775da260c5bb28d8a32688b8c90e
          nonce: '40c78f2911bf5d25b156731b882a00f3'
          next: '1ffd5482e9481a0991e45b9e78073fb1534e9321c502e773c0a8b43a10e27cea'
          visibility: gm
          purpose: the troll's claw
          sealed: '2c1a2771e23845a240aeb8ad679ce5a224f173688cae9da157f14a313fe3cf28'
          shown:
            total: 11
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 21
          prev: '19a6fdeb88e8d6fc92da2bae033def863690a45968520047c3e1f5294ec7e7ea'
          time: 1767380781062
          hash: '4c68147dd479e52b846fe9c046a3bac8d81377eb075fca0b6d2e4f211cfa6520'
          sig: ab847fee13df9b025235799d9587328a987f8b8f4b399daa00fbbc21f47eb8ee64be80ae5d3727104ec5dfffe27ba4cfdb3f1e9215bb4d82f7fef1a3fc393f04
        roll:
          system: roll20
          rules: 1
          formula: '1d20 + 7'
          seed: '2f040aec8d6da46cc08216538c1a25824faff61096d5e1cecda3800410a40450'
          result:
            dice:
            - sides: 20
              face: 4
            total: 11
        text: 'Ines: 1d20 + 7 -> [4] + 7 = 11 (hidden roll; everyone sees 11; for: the troll''s claw)'
    find_records_1:
      summary: A hidden roll, as another player sees it
      value:
        entries:
        - record:
            kind: roll
            seat: fb13430abc1947a7
            id: '682d019a73b514455c567af3531fd819'
            commit: cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584
            nonce: '682d019a73b514455c567af3531fd819'
            next: d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649
            visibility: gm
            purpose: the troll's attack
            sealed: '535f0f2bd74d4d1193ed0d22f8bb24c7c19edcb27ebcd6bf35eaa9fff94dc1b9'
            v: 1
            table: '992dbd75609c12f4b54a3bca72f5bb49'
            seq: 7
            prev: '9e6966354a13a63d7cd1d9186af85d460f8dbf00dc3e1d1d0d68462ee0cdf94f'
            time: 1767380538568
            hash: '4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d'
            sig: '59ed574b21fd021539ca28220944a7256fe042d38754c12f1e563df76b9058713505de8e46dc7aa3f62aa73a94fee3390aa8f261c7b961fa7ace160713d6010d'
          text: 'Ines made a hidden roll (for: the troll''s attack).'
        head:
          seq: 7
          hash: '4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d'
    reveal_1:
      summary: The troll's attack
      value:
        record:
          kind: reveal
          seat: fb13430abc1947a7
          of: 7
          roll:
            system: roll20
            rules: 1
            formula: '1d20 + 7'
            seed: '68ff9df90bc0163082dcba678af08cc1a195c4f4c2d5d9f2f32edc675002082c'
            result:
              dice:
              - sides: 20
                face: 15
              total: 22
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 8
          prev: '4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d'
          time: 1767380555889
          hash: f1a766d05fa0c91062154e69092ea92c101eed5e0cc806f453b9a38fd2a6e16b
          sig: '28416718f51c6078725338265c919f61a0af7725492379048d4d419f9914a96e40880c61e6b697c1feace6b672a63d8416dfa0f5722cf7868c37902ca2345102'
        text: 'Ines revealed roll #7. Ines: 1d20 + 7 -> [15] + 7 = 22 (hidden roll; for: the troll''s attack). Ines made no
          other hidden rolls within 5 minutes of it.'
    reveal_2:
      summary: A call's target
      value:
        record:
          kind: unseal
          seat: fb13430abc1947a7
          opens: 22
          contents:
            type: target
            target: 15
            salt: '067da83c0b7ad9e158256e9a38a81bac81574e8cec64c882bf75003b8734aaef'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 24
          prev: '42fee0c86f8be600bd05295aac687e5fa51e53e57ba30275bf5e5301bb2f9f84'
          time: 1767380833025
          hash: '3a85e19fc7ea5d1c90d61fdec7695b6e1edc4a48a4a43039ca62c45a3f0d6558'
          sig: '993a935f9486ed7f1781a7b85ff926768817711c6a6766f8e59459616937ae1bd39162c1c3f3365fa9dc17db81faba1615cb2df34e9cba4ea591ff62c59ad704'
        text: 'Ines revealed the target of call #22, for Perception: 15.'
    read_receipt_1:
      summary: A roll that was revealed
      value:
        receipt:
        - kind: table
          name: Friday night
          system: roll20
          key: '02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 0
          prev: '0000000000000000000000000000000000000000000000000000000000000000'
          time: 1767380417321
          hash: db893033485074fef1f6b5899adb94c8618bbe2d706d162d12322c47fb3269c0
          sig: '7fcc19e1f390dd6c24c0d521a59945f1eec5c4dc86de4199f3ea8e3ceda6f85e510991bb8f7974a2a98c8603b54d9b75e6239c87e9335c1ba77425579863f500'
        - kind: seat
          seat: fb13430abc1947a7
          name: Ines
          role: gm
          next: cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 1
          prev: db893033485074fef1f6b5899adb94c8618bbe2d706d162d12322c47fb3269c0
          time: 1767380434642
          hash: adc82d87b1479db40d9b1c6c3a07c5cb7ac679eaf620f7ec2d7d7847a7978100
          sig: a7bd427e1b549bc32712eeba19c169a26db83aebac8e19cdbe99815f9458b621562ff937b587aad2043307484999040cae1c29855ac09c49936d2fa47291330f
        - kind: roll
          seat: fb13430abc1947a7
          id: '682d019a73b514455c567af3531fd819'
          commit: cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584
          nonce: '682d019a73b514455c567af3531fd819'
          next: d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649
          visibility: gm
          purpose: the troll's attack
          sealed: '535f0f2bd74d4d1193ed0d22f8bb24c7c19edcb27ebcd6bf35eaa9fff94dc1b9'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 7
          prev: '9e6966354a13a63d7cd1d9186af85d460f8dbf00dc3e1d1d0d68462ee0cdf94f'
          time: 1767380538568
          hash: '4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d'
          sig: '59ed574b21fd021539ca28220944a7256fe042d38754c12f1e563df76b9058713505de8e46dc7aa3f62aa73a94fee3390aa8f261c7b961fa7ace160713d6010d'
        - kind: reveal
          seat: fb13430abc1947a7
          of: 7
          roll:
            system: roll20
            rules: 1
            formula: '1d20 + 7'
            seed: '68ff9df90bc0163082dcba678af08cc1a195c4f4c2d5d9f2f32edc675002082c'
            result:
              dice:
              - sides: 20
                face: 15
              total: 22
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 8
          prev: '4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d'
          time: 1767380555889
          hash: f1a766d05fa0c91062154e69092ea92c101eed5e0cc806f453b9a38fd2a6e16b
          sig: '28416718f51c6078725338265c919f61a0af7725492379048d4d419f9914a96e40880c61e6b697c1feace6b672a63d8416dfa0f5722cf7868c37902ca2345102'
    keep_1:
      summary: The first and the third
      value:
        record:
          kind: keep
          seat: '7a5d684380afd6ad'
          of: 9
          dice:
          - 0
          - 2
          result:
            dice:
            - sides: 12
              face: 5
            - sides: 12
              face: 9
              marks:
              - dropped
            - sides: 12
              face: 12
            total: 17
            outcome: success
            detail:
              dc: 12
              inspirations: 0
              overreached: false
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 10
          prev: '7b8546e845fadbe0160db2efcd75c7221f14f17efce52a2b461f65e6da54d716'
          time: 1767380590531
          hash: fe7959939f182214b7c8c53e6f83c56057d27f79b94efe63ede5c1d9c4cbdf8f
          sig: '5e91e75724a9c481c5132e7a3650e72aa2fe01d338e9deffc7da658cf9d0d54d700c1331391c36912290734267b23d3333bdfdd1d2d6e0118cc784be39031b02'
        text: 'Tom: Valorous/Hardened Violence vs 12 -> 5 9 12, keep 5 12 -> 17, success (roll #9, dice chosen by Tom)'
    put_sheet_1:
      summary: A new sheet, at a roll20 or foundry table
      value:
        name: Mara
        owner: '7a5d684380afd6ad'
        values:
          hp: 31
          dex: 3
          skills.stealth: 5
        derived: {}
        seq: 11
        notes: Owes the ferryman.
    put_sheet_2:
      summary: A viscounts sheet, which replaces any of that name
      value:
        name: Mara
        owner: '7a5d684380afd6ad'
        values:
          Spirit: 0
          vice.Gambling: 3
          hp: 12
        derived: {}
        seq: 13
    put_sheet_3:
      summary: A private sheet
      value:
        name: Troll
        owner: fb13430abc1947a7
        values:
          hp: 84
          claw: 7
        derived: {}
        seq: 20
        private: true
    read_sheet_1:
      summary: Mara
      value:
        name: Mara
        owner: '7a5d684380afd6ad'
        values:
          hp: 31
          dex: 3
          skills.stealth: 5
        derived: {}
        seq: 11
        notes: Owes the ferryman.
    list_sheets_1:
      summary: One sheet
      value:
        sheets:
        - name: Mara
          owner: '7a5d684380afd6ad'
          values:
            hp: 31
            dex: 3
            skills.stealth: 5
          derived: {}
          seq: 11
          notes: Owes the ferryman.
    change_value_1:
      summary: Seven damage
      value:
        name: Mara
        owner: '7a5d684380afd6ad'
        values:
          hp: 24
          dex: 3
          skills.stealth: 5
        derived: {}
        seq: 12
        notes: Owes the ferryman.
    apply_1:
      summary: A Vice gains a box
      value:
        record:
          kind: sheet
          seat: fb13430abc1947a7
          name: Mara
          sheet:
            owner: '7a5d684380afd6ad'
            values:
              Spirit: 0
              hp: 12
              vice.Gambling: 4
          applies: 14
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 15
          prev: f7bdf678a0e1f63d89be763f2ebf792feca3ac2dbe46acb69d5909456fa54c60
          time: 1767380677136
          hash: '9058ff0b91e3f31be506c90531857bae70758c820db736fbb0edccff8f092bb4'
          sig: '7c60d08f4611448659add2c3557d3d19cf5b9aaa621e26c5d1d7072aea634fafd6d950653c6577ec3e602c8c6b6fc75757727e12d08c7308d431d7d14a609a0c'
        text: 'Ines applied roll #14 to the sheet of Mara: Gambling (Vice) 3 → 4.'
    put_macro_1:
      summary: A seat's own
      value:
        name: Bite
        formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
    list_macros_1:
      summary: One macro
      value:
        macros:
        - name: Bite
          formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
    preview_roll_1:
      summary: A macro that asks a question
      value:
        formula: '&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}'
        system: roll20-macro
        visibility: public
        queries:
        - prompt: Bonus
          default: '0'
    put_roll_table_1:
      summary: A deck, by weights
      value:
        name: Loot
        formula: '1d4'
        rows:
        - low: 1
          high: 1
          text: A silver ring
        - low: 2
          high: 4
          text: '[[2d6]] coppers'
        seq: 17
        deck: true
    read_roll_table_1:
      summary: After one draw
      value:
        name: Loot
        formula: '1d4'
        rows:
        - low: 1
          high: 1
          text: A silver ring
        - low: 2
          high: 4
          text: '[[2d6]] coppers'
        seq: 17
        deck: true
        drawn:
        - 1
    list_roll_tables_1:
      summary: One deck
      value:
        rolltables:
        - name: Loot
          formula: '1d4'
          size: 2
          seq: 17
          deck: true
          left: 1
    reshuffle_deck_1:
      summary: Whole again
      value:
        name: Loot
        formula: '1d4'
        rows:
        - low: 1
          high: 1
          text: A silver ring
        - low: 2
          high: 4
          text: '[[2d6]] coppers'
        seq: 17
        deck: true
    read_roll_table_file_1:
      summary: A pasted list
      value:
        tables:
        - name: Weather
          rolltable:
            formula: '1d6'
            rows:
            - low: 1
              high: 4
              text: Clear
            - low: 5
              high: 5
              text: Rain
            - low: 6
              high: 6
              text: Fog
          notes: []
        notes: []
    read_character_file_1:
      summary: A small sheet
      value:
        values:
          dex: 3
        name: Mara
    make_call_1:
      summary: Every player, against a sealed target
      value:
        record:
          kind: call
          seat: fb13430abc1947a7
          id: c3d577d222106aaaaaa6a8c587a16126
          purpose: Perception
          formula: '1d20 + 2'
          system: roll20
          seats:
          - '7a5d684380afd6ad'
          sealed: '110b588656911ef212b6dbc219d7f9191530c82c30c1528db013ff0e53b6bc86'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 22
          prev: '4c68147dd479e52b846fe9c046a3bac8d81377eb075fca0b6d2e4f211cfa6520'
          time: 1767380798383
          hash: '58eda86aff64e46052ece84aee38a8fcd64c250a9b4651e2461b08228a3ec57d'
          sig: ddd5808d4e24beee25227174151beeb8e5e9584546db1e0726526b8fb9be9af66570ada298377d5e0538c84c9d83ae25d4d7b242dc13fed3ba236da86953170a
        text: 'Ines calls on Tom for Perception: 1d20 + 2 (against 15, which is sealed)'
        contents:
          type: target
          target: 15
          salt: '067da83c0b7ad9e158256e9a38a81bac81574e8cec64c882bf75003b8734aaef'
    list_calls_1:
      summary: One call
      value:
        calls:
        - seq: 22
          purpose: Perception
          waiting:
          - '7a5d684380afd6ad'
    read_call_1:
      summary: As the GM sees it
      value:
        seq: 22
        open: false
        seats:
        - seat: '7a5d684380afd6ad'
          name: Tom
          roll: 23
          total: 4
          verdict: fail
        entries:
        - record:
            kind: call
            seat: fb13430abc1947a7
            id: c3d577d222106aaaaaa6a8c587a16126
            purpose: Perception
            formula: '1d20 + 2'
            system: roll20
            seats:
            - '7a5d684380afd6ad'
            sealed: '110b588656911ef212b6dbc219d7f9191530c82c30c1528db013ff0e53b6bc86'
            v: 1
            table: '992dbd75609c12f4b54a3bca72f5bb49'
            seq: 22
            prev: '4c68147dd479e52b846fe9c046a3bac8d81377eb075fca0b6d2e4f211cfa6520'
            time: 1767380798383
            hash: '58eda86aff64e46052ece84aee38a8fcd64c250a9b4651e2461b08228a3ec57d'
            sig: ddd5808d4e24beee25227174151beeb8e5e9584546db1e0726526b8fb9be9af66570ada298377d5e0538c84c9d83ae25d4d7b242dc13fed3ba236da86953170a
          text: 'Ines calls on Tom for Perception: 1d20 + 2 (against 15, which is sealed)'
          contents:
            type: target
            target: 15
            salt: '067da83c0b7ad9e158256e9a38a81bac81574e8cec64c882bf75003b8734aaef'
        - record:
            kind: roll
            seat: '7a5d684380afd6ad'
            id: a2f90c4ef27e25236e025789b1e48591
            commit: '092f1a42992ad437ea271043d122564854a705abb080d281e5bc71c4b9a51e30'
            nonce: a2f90c4ef27e25236e025789b1e48591
            next: '5be9a2ac03375b46b2d027ab4ec20d6a4ac258e2407b63ea680c85b15ddc04ec'
            visibility: public
            roll:
              system: roll20
              rules: 1
              formula: '1d20 + 2'
              seed: a65831a7f0d35220d55f9c7dba2bfda243ede1674bf3039b34bfe4e8f231d304
              result:
                dice:
                - sides: 20
                  face: 2
                total: 4
            call: 22
            v: 1
            table: '992dbd75609c12f4b54a3bca72f5bb49'
            seq: 23
            prev: '58eda86aff64e46052ece84aee38a8fcd64c250a9b4651e2461b08228a3ec57d'
            time: 1767380815704
            hash: '42fee0c86f8be600bd05295aac687e5fa51e53e57ba30275bf5e5301bb2f9f84'
            sig: a5464cc8e7060fb3740c537dbc81cda880c8043ecf1d7b7b85e56580f155a111961f6a07aba0e3cbc1b31f960d26d5ae766f03957b45b1491f9b9683923d6b07
          text: 'Tom: 1d20 + 2 -> [2] + 2 = 4 (answers call #22, whose target was sealed)'
        target: 15
    close_call_1:
      summary: Before anyone answered
      value:
        record:
          kind: close
          seat: fb13430abc1947a7
          call: 25
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 26
          prev: '50ab392a98a0774c9ded8ff547a1ead436cbd672e7ba8c23d64119906583c447'
          time: 1767380867667
          hash: '5178ee209ac3302206162afd907d4a8c3b2d8a210856ffa5436f9d4636d35166'
          sig: b16fae069e5e1414845715363e05e473fce34032939ab93f0a4cbbd7f9cf6a76acbba760f16799689f72d39961b4055551cc538d42caafebe4d05cba51211109
        text: 'Ines closed call #25, for Perception.'
    preview_initiative_1:
      summary: Three monsters
      value:
        rolls:
        - formula: '&{template:default} {{name=Initiative}} {{Goblin 1=[[1d20+2]]}} {{Goblin 2=[[1d20+2]]}} {{Lurker=[[1d20]]}}'
          system: roll20-macro
          purpose: Initiative
          visibility: gm
          combatants:
          - name: Goblin 1
            part: 0
          - name: Goblin 2
            part: 1
          - name: Lurker
            part: 2
            hidden: true
    change_initiative_1:
      summary: A new fight, with given scores
      value:
        round: 1
        order:
        - id: '324bd7264e03'
          name: Mara
          score: 17
        - id: '7430a4b5059b'
          name: Lurker
          score: 9
          hidden: true
        turn: '324bd7264e03'
        seq: 27
    read_initiative_1:
      summary: As a player sees it
      value:
        round: 1
        order:
        - id: '324bd7264e03'
          name: Mara
          score: 17
        turn: '324bd7264e03'
        seq: 27
    pass_turn_1:
      summary: To a hidden combatant
      value:
        round: 1
        order:
        - id: '324bd7264e03'
          name: Mara
          score: 17
        - id: '7430a4b5059b'
          name: Lurker
          score: 9
          hidden: true
        turn: '7430a4b5059b'
        seq: 27
    end_table_1:
      summary: Hidden rolls stay hidden
      value:
        record:
          kind: end
          by: fb13430abc1947a7
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 28
          prev: '1414e5b8221662c88494f1bf5f20c1beba436775dc9ccac2e1d46168f39c862f'
          time: 1767380902309
          hash: f16531dd1f326c08c5a6af2139578c7027db04affefb5d30cf0ba4e33c427f4c
          sig: f9b65d154f56babb458d5c8a3081a79045e92cc15f5f7e8b030bf9b79530472a39ee00b987e21cbe8f6be6105c3f09bce66527e768d1402913f08f582309180c
        text: Ines ended the table. It is read-only from here.
    read_stats_1:
      summary: Early days
      value:
        rolls: 8
        revealed: 1
        sealed: 2
        tests: 0
        text: 'Too few dice have been rolled to judge any of them. Short runs of good and bad luck are normal. Hidden rolls
          not counted: 2. People choose which rolls to reveal, and that can tilt the counts.'
        seats:
        - seat: fb13430abc1947a7
          name: Ines
          rolls: 2
          sealed: 2
          dice:
          - sides: 4
            count: 1
            counts:
            - 0
            - 0
            - 1
            - 0
            mean: 3.0
            expected_mean: 2.5
            verdict: too_few
            text: 'Too few to judge: a test needs 30 of these dice, and has 1.'
          - sides: 6
            count: 2
            counts:
            - 1
            - 0
            - 0
            - 1
            - 0
            - 0
            mean: 2.5
            expected_mean: 3.5
            verdict: too_few
            text: 'Too few to judge: a test needs 30 of these dice, and has 2.'
          - sides: 20
            count: 1
            counts:
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 1
            - 0
            - 0
            - 0
            - 0
            - 0
            mean: 15.0
            expected_mean: 10.5
            verdict: too_few
            text: 'Too few to judge: a test needs 100 of these dice, and has 1.'
          grades:
            witnessed: 0
            partly_witnessed: 0
            not_witnessed: 4
            server_seeded: 0
        - seat: '7a5d684380afd6ad'
          name: Tom
          rolls: 6
          sealed: 0
          dice:
          - sides: 6
            count: 6
            counts:
            - 1
            - 1
            - 2
            - 0
            - 2
            - 0
            mean: 3.1666666666666665
            expected_mean: 3.5
            verdict: too_few
            text: 'Too few to judge: a test needs 30 of these dice, and has 6.'
          - sides: 12
            count: 3
            counts:
            - 0
            - 0
            - 0
            - 0
            - 1
            - 0
            - 0
            - 0
            - 1
            - 0
            - 0
            - 1
            mean: 8.666666666666666
            expected_mean: 6.5
            verdict: too_few
            text: 'Too few to judge: a test needs 60 of these dice, and has 3.'
          - sides: 20
            count: 5
            counts:
            - 1
            - 2
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 0
            - 1
            - 0
            - 0
            - 0
            - 0
            - 1
            - 0
            - 0
            - 0
            mean: 6.8
            expected_mean: 10.5
            verdict: too_few
            text: 'Too few to judge: a test needs 100 of these dice, and has 5.'
          grades:
            witnessed: 1
            partly_witnessed: 0
            not_witnessed: 4
            server_seeded: 1
        grades:
          witnessed: 1
          partly_witnessed: 0
          not_witnessed: 8
          server_seeded: 1
    export_log_1:
      summary: A whole table
      value: |
        {"key":"02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61","kind":"table","name":"Friday night","prev":"0000000000000000000000000000000000000000000000000000000000000000","seq":0,"system":"roll20","table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380417321,"v":1,"hash":"db893033485074fef1f6b5899adb94c8618bbe2d706d162d12322c47fb3269c0","sig":"7fcc19e1f390dd6c24c0d521a59945f1eec5c4dc86de4199f3ea8e3ceda6f85e510991bb8f7974a2a98c8603b54d9b75e6239c87e9335c1ba77425579863f500"}
        {"kind":"seat","name":"Ines","next":"cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584","prev":"db893033485074fef1f6b5899adb94c8618bbe2d706d162d12322c47fb3269c0","role":"gm","seat":"fb13430abc1947a7","seq":1,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380434642,"v":1,"hash":"adc82d87b1479db40d9b1c6c3a07c5cb7ac679eaf620f7ec2d7d7847a7978100","sig":"a7bd427e1b549bc32712eeba19c169a26db83aebac8e19cdbe99815f9458b621562ff937b587aad2043307484999040cae1c29855ac09c49936d2fa47291330f"}
        {"kind":"seat","name":"Tom","next":"721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b","prev":"adc82d87b1479db40d9b1c6c3a07c5cb7ac679eaf620f7ec2d7d7847a7978100","role":"player","seat":"7a5d684380afd6ad","seq":2,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380451963,"v":1,"hash":"8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee","sig":"df873fd51e56161a921db25b6914ec3d497d5f09931d530f4c3709d938e7e335bbc9d72c833e6b801a8132e82d509306d454a2c8d0ad866bd0073d2208e08609"}
        {"commit":"721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b","id":"66114ba6a3b62f1953d0456123356f27","kind":"roll","next":"f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319","nonce":"66114ba6a3b62f1953d0456123356f27","prev":"8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee","roll":{"formula":"/r 2d20kh1 + 5 [Stealth]","result":{"dice":[{"face":12,"sides":20},{"face":2,"marks":["dropped"],"sides":20}],"total":17},"rules":1,"seed":"1c1e1d5e8e68f8b865140897854ce6449a978fc4dc364faba1785d63b2ca89bd","system":"roll20"},"seat":"7a5d684380afd6ad","seq":3,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380469284,"v":1,"visibility":"public","hash":"df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092","sig":"147e80ad8539311fb9fb7769d0de2de5ba71f3262ad320aa7a35c12659bdf9c6e130ef8989e17993f399d57f8dfcbe2d56b916be36b051be94a6de1c69bb4f0e"}
        {"commit":"f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319","id":"9b1f6c0e52d74a38b6e0c4f17a2d8e53","kind":"roll","next":"5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee","nonce":"","prev":"df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092","roll":{"formula":"4d6dl1","result":{"dice":[{"face":1,"marks":["dropped"],"sides":6},{"face":2,"sides":6},{"face":5,"sides":6},{"face":3,"sides":6}],"total":10},"rules":1,"seed":"7eec51f510198d7ca3c3fcdd54ef3abf6d33a181bf3a1bb017be8fb73e79a12a","system":"roll20"},"seat":"7a5d684380afd6ad","seq":4,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380486605,"v":1,"visibility":"public","hash":"e1dac36db939bac2a3b73295ca32399caac40d719b624695733ca57d17081235","sig":"8d8ac9f05a5b87a1974871abd22520bd1d12f4ab8c5dfa766d1ebd447c8d0e97a808146fb850d3622b73954a5a075db3fa680ccec22bbc8fd32d509ac049d003"}
        {"commit":"5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee","id":"04136f46c01da6878394d244e6b769ff","kind":"intent","nonce":"04136f46c01da6878394d244e6b769ff","prev":"e1dac36db939bac2a3b73295ca32399caac40d719b624695733ca57d17081235","request":"3eb789bf0f75ac0cf2d3b1a5a1f97f7150eeabcf437135c087ab4561840d687a","seat":"7a5d684380afd6ad","seq":5,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380503926,"v":1,"visibility":"public","witnesses":[{"lock":"ee37f8cb2ed35af6acd996eed6b0e187cee3269ffea06d6100bcd816cbce3090","name":"Tom","seat":"7a5d684380afd6ad"},{"lock":"7c1834f33a69a6398bd69e386cfa52ffca88b12cc6d67ea90a8a3ee1391dcf25","name":"Ines","seat":"fb13430abc1947a7"}],"hash":"f9853c2a291a2db350ee3585ced0a080d980dc8d705af180250ad77802e0ccc9","sig":"a00e256db43069cb11307f7311f8d0c1052e60fe8afc6a36317deb41fb4fd5c7d03e8e8613e9b6aad8b8966289258bae7be514e6ee46a79cef5a44e726e42e05"}
        {"commit":"5d89d8e321be9569757a005dbd4ed13be39d1e211ce8e1030a17e56ca250f7ee","id":"04136f46c01da6878394d244e6b769ff","kind":"roll","next":"5f0ad81946a944f90f61afe91e9ccf68a2ac1d6b726e764800c2194a2e409a7c","nonce":"02cda1c0b66467a988fa28f3c5203f79022984ae219e920a2ce932e79eb568bf","prev":"f9853c2a291a2db350ee3585ced0a080d980dc8d705af180250ad77802e0ccc9","roll":{"formula":"1d20 + 3","result":{"dice":[{"face":17,"sides":20}],"total":20},"rules":1,"seed":"7db71677802b6058ab901ed05a29bef758b4ea9179483efb9674e65885ee139b","system":"roll20"},"seat":"7a5d684380afd6ad","secrets":["03417ab66e6606a7f4bf61de9f4b657a9ea74212c864cdc5beee44f987313134","8575af1e286055dd7f8c1c626b8bfd3902ebc9ba5c12783eb8e9165efada5777"],"seq":6,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380521247,"v":1,"visibility":"public","hash":"9e6966354a13a63d7cd1d9186af85d460f8dbf00dc3e1d1d0d68462ee0cdf94f","sig":"2fd15856a0a4ac74d6f12ea1b17f8f906dd735ba51bfad5366745f1f1363b4a0f30df2aace11ad791f4644680a893e444c90b0c3b60da971c346db47a7beb00c"}
        {"commit":"cde361c3dbfc0c15cbd4eaa3e0c018e88e1ac54643c7a7f7ece909535ffe1584","id":"682d019a73b514455c567af3531fd819","kind":"roll","next":"d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649","nonce":"682d019a73b514455c567af3531fd819","prev":"9e6966354a13a63d7cd1d9186af85d460f8dbf00dc3e1d1d0d68462ee0cdf94f","purpose":"the troll's attack","sealed":"535f0f2bd74d4d1193ed0d22f8bb24c7c19edcb27ebcd6bf35eaa9fff94dc1b9","seat":"fb13430abc1947a7","seq":7,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380538568,"v":1,"visibility":"gm","hash":"4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d","sig":"59ed574b21fd021539ca28220944a7256fe042d38754c12f1e563df76b9058713505de8e46dc7aa3f62aa73a94fee3390aa8f261c7b961fa7ace160713d6010d"}
        {"kind":"reveal","of":7,"prev":"4f2849c0e7a359ee1eccd44fddbe8e8bfb0d090513a2dd8aa75e854a1840fd2d","roll":{"formula":"1d20 + 7","result":{"dice":[{"face":15,"sides":20}],"total":22},"rules":1,"seed":"68ff9df90bc0163082dcba678af08cc1a195c4f4c2d5d9f2f32edc675002082c","system":"roll20"},"seat":"fb13430abc1947a7","seq":8,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380555889,"v":1,"hash":"f1a766d05fa0c91062154e69092ea92c101eed5e0cc806f453b9a38fd2a6e16b","sig":"28416718f51c6078725338265c919f61a0af7725492379048d4d419f9914a96e40880c61e6b697c1feace6b672a63d8416dfa0f5722cf7868c37902ca2345102"}
        {"commit":"5f0ad81946a944f90f61afe91e9ccf68a2ac1d6b726e764800c2194a2e409a7c","id":"7d6c77eb49d42bb10a43972800cdb9ea","kind":"roll","next":"8f6107b4f0ed43926e4f03111cc6aa6d9e19a3bf927102ea0ae0d2089266501f","nonce":"7d6c77eb49d42bb10a43972800cdb9ea","prev":"f1a766d05fa0c91062154e69092ea92c101eed5e0cc806f453b9a38fd2a6e16b","roll":{"data":{"Hardened Violence":1,"Valorous":3},"formula":"VaHV 12 keep choose","result":{"detail":{"dc":12,"keep":2,"modifier":0},"dice":[{"face":5,"sides":12},{"face":9,"sides":12},{"face":12,"sides":12}],"outcome":"pending"},"rules":1,"seed":"5eedff1da0061c56e0e5964729b3f9237f7cfe32b2fd6c81dfef7f75615677d3","system":"middens"},"seat":"7a5d684380afd6ad","seq":9,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380573210,"v":1,"visibility":"public","hash":"7b8546e845fadbe0160db2efcd75c7221f14f17efce52a2b461f65e6da54d716","sig":"e07abb10291e3151f622183138361ff75f13a3054b059fedc20a2bc47c76a28d2351a43d76794563fb001ba8b274fad8d638cefd021216f8fd1df8ad9cbecb02"}
        {"dice":[0,2],"kind":"keep","of":9,"prev":"7b8546e845fadbe0160db2efcd75c7221f14f17efce52a2b461f65e6da54d716","result":{"detail":{"dc":12,"inspirations":0,"overreached":false},"dice":[{"face":5,"sides":12},{"face":9,"marks":["dropped"],"sides":12},{"face":12,"sides":12}],"outcome":"success","total":17},"seat":"7a5d684380afd6ad","seq":10,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380590531,"v":1,"hash":"fe7959939f182214b7c8c53e6f83c56057d27f79b94efe63ede5c1d9c4cbdf8f","sig":"5e91e75724a9c481c5132e7a3650e72aa2fe01d338e9deffc7da658cf9d0d54d700c1331391c36912290734267b23d3333bdfdd1d2d6e0118cc784be39031b02"}
        {"kind":"sheet","name":"Mara","prev":"fe7959939f182214b7c8c53e6f83c56057d27f79b94efe63ede5c1d9c4cbdf8f","seat":"7a5d684380afd6ad","seq":11,"sheet":{"notes":"Owes the ferryman.","owner":"7a5d684380afd6ad","values":{"dex":3,"hp":31,"skills.stealth":5}},"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380607852,"v":1,"hash":"06dd90631e6f561c6b3e804bf359cc0c77a80842854fca271b1753ba0e4c13dd","sig":"945a9d071b861256e89cea4b84e85ee5f18b8a598258faa79eb33eaa45df45b4f7fb31d85362c1f6f219606e2003fab2b4a53f898aec43e5f2b74985ec97df0d"}
        {"kind":"sheet","name":"Mara","prev":"06dd90631e6f561c6b3e804bf359cc0c77a80842854fca271b1753ba0e4c13dd","seat":"7a5d684380afd6ad","seq":12,"sheet":{"notes":"Owes the ferryman.","owner":"7a5d684380afd6ad","values":{"dex":3,"hp":24,"skills.stealth":5}},"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380625173,"v":1,"hash":"8abfb1088998677a13950e1d262eb3b8292058ddbc2042bdb69fc4ab7a5f99d3","sig":"e7953bcb8d293d739338158282023af29df37f8d4c6cbc6e3698a6d23ca9badd91e4b3d403f01e8b1eff4f954a7e2f7de70023afdcb0b21ca5795e2dadc72b0a"}
        {"kind":"sheet","name":"Mara","prev":"8abfb1088998677a13950e1d262eb3b8292058ddbc2042bdb69fc4ab7a5f99d3","seat":"fb13430abc1947a7","seq":13,"sheet":{"owner":"7a5d684380afd6ad","values":{"Spirit":0,"hp":12,"vice.Gambling":3}},"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380642494,"v":1,"hash":"3a01d7a7a4f54401e21af805b92cc8d510527f18bf283ab2a9684bd79756b1dc","sig":"a7d33541e07f6b1211d73e8c0fed06bb9dad99df74dfa5302058c30c24ba1e15b8201924afc1d1a0a8e66ddc90387314a6bb1616f566c30da6ffdd9e5217fd0d"}
        {"commit":"d0dc5b53203875b14143fdbb10e30e9401d7bd89efdd3a7534e432d9be0f8649","id":"2d72a858a62cc514c461d4b007c831b5","kind":"roll","next":"792a3ab8432accaaba9fad06d2315bde802f95a39cc42b483343e2124177b82c","nonce":"2d72a858a62cc514c461d4b007c831b5","prev":"3a01d7a7a4f54401e21af805b92cc8d510527f18bf283ab2a9684bd79756b1dc","sealed":"09a3e237e6b0ef8cd85bedc1e44e543ce112103bfeef24badcb28d7589fc3304","seat":"fb13430abc1947a7","seq":14,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380659815,"v":1,"visibility":"gm","hash":"f7bdf678a0e1f63d89be763f2ebf792feca3ac2dbe46acb69d5909456fa54c60","sig":"aae5489d95055549358a7f5f49d0ab3ce9e36e5fcc7ee4c861f8115292e2081c615cbb7bc3c114bc0efb9f2d29076e1c32c5ae1e9df2b7ffdc2a0cc34fe5770d"}
        {"applies":14,"kind":"sheet","name":"Mara","prev":"f7bdf678a0e1f63d89be763f2ebf792feca3ac2dbe46acb69d5909456fa54c60","seat":"fb13430abc1947a7","seq":15,"sheet":{"owner":"7a5d684380afd6ad","values":{"Spirit":0,"hp":12,"vice.Gambling":4}},"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380677136,"v":1,"hash":"9058ff0b91e3f31be506c90531857bae70758c820db736fbb0edccff8f092bb4","sig":"7c60d08f4611448659add2c3557d3d19cf5b9aaa621e26c5d1d7072aea634fafd6d950653c6577ec3e602c8c6b6fc75757727e12d08c7308d431d7d14a609a0c"}
        {"commit":"8f6107b4f0ed43926e4f03111cc6aa6d9e19a3bf927102ea0ae0d2089266501f","id":"68f76fb74b57252510d13bc71187aa7e","kind":"roll","next":"092f1a42992ad437ea271043d122564854a705abb080d281e5bc71c4b9a51e30","nonce":"68f76fb74b57252510d13bc71187aa7e","prev":"9058ff0b91e3f31be506c90531857bae70758c820db736fbb0edccff8f092bb4","roll":{"data":{"Bonus":4},"formula":"&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}","result":{"detail":{"messages":[{"fields":[{"name":["Hit"],"value":[{"roll":0}]},{"name":["Damage"],"value":[{"roll":1}]}],"title":["Bite"]}],"rolls":[{"dice":[0,1],"formula":"1d20+4","total":5},{"dice":[1,3],"formula":"2d6","total":8}],"totals":[5,8]},"dice":[{"face":1,"sides":20},{"face":5,"sides":6,"term":1},{"face":3,"sides":6,"term":1}]},"rules":1,"seed":"d6c7097df50c2b35ddeb52d5ef691658b388c20bd2061fdff65c2f8ae0c118cc","system":"roll20-macro"},"seat":"7a5d684380afd6ad","seq":16,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380694457,"v":1,"visibility":"public","hash":"50409ee567374b439fa0c5173a8a2dfdd6bf0310ef21c8667da286215237c993","sig":"0b46310cee2da83602d45289424ba39e1ffb5fdd2d8e64f8682cadd9d9a1cb36905b1c230de2419a4f6e24ef64bc71cb855e5ed7bbf03207d98286b079785100"}
        {"kind":"rolltable","name":"Loot","prev":"50409ee567374b439fa0c5173a8a2dfdd6bf0310ef21c8667da286215237c993","rolltable":{"deck":true,"formula":"1d4","rows":[{"high":1,"low":1,"text":"A silver ring"},{"high":4,"low":2,"text":"[[2d6]] coppers"}]},"seat":"fb13430abc1947a7","seq":17,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380711778,"v":1,"hash":"3de2f6c869858f734f31b7ad15f74c41af8b5780c86bb890c695359de5ff0355","sig":"292cfaacb5f5e1f99387ec4f5c077b3f7852f43db272defcfb161701cff818bdd91a34ab046d432916291702356b5b84c7174f8cafeb27c244987f7183849c08"}
        {"commit":"792a3ab8432accaaba9fad06d2315bde802f95a39cc42b483343e2124177b82c","id":"9f609b2419eeddd71cd33220f93d858c","kind":"roll","next":"d4398278f9387a2925690737783b14952658775da260c5bb28d8a32688b8c90e","nonce":"9f609b2419eeddd71cd33220f93d858c","prev":"3de2f6c869858f734f31b7ad15f74c41af8b5780c86bb890c695359de5ff0355","roll":{"data":{"t[Loot]":17},"formula":"1t[Loot]","result":{"detail":{"draws":[{"dice":[0,1],"rows":[{"row":1,"text":[{"roll":1}," coppers"]}],"table":"Loot","total":3}],"messages":[{"text":[{"roll":0}]}],"rolls":[{"draws":[0],"formula":"1t[Loot]","only_draws":true,"total":5},{"dice":[1,3],"formula":"2d6","total":5}],"totals":[5]},"dice":[{"face":3,"sides":4},{"face":4,"sides":6,"term":1},{"face":1,"sides":6,"term":1}],"total":5},"rules":1,"seed":"f888377ba6f24140eab99bb90deba236c9577172ef5e7a2d8ae0728994b5e366","system":"roll20-macro"},"seat":"fb13430abc1947a7","seq":18,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380729099,"v":1,"visibility":"public","hash":"a25e10e8816ca2e51f377a3040a525d9d6d004085fd8765358690e3a9184049b","sig":"d2135caed6a6cdca78530020bc6b5c23a0a46e41781987d5d438a0cc8ea370b1a016f2ad0bf700bb9b66951feef91ea5ea3bbec5e844fe7aa7ac3ee07879320f"}
        {"kind":"reshuffle","name":"Loot","prev":"a25e10e8816ca2e51f377a3040a525d9d6d004085fd8765358690e3a9184049b","seat":"fb13430abc1947a7","seq":19,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380746420,"v":1,"hash":"7d09c3b95a420f102e69f09fe1a3b6b0b33cf458b7f7967ec00ccfd8ade83ee1","sig":"a48b7f2b5d7a7fa7a2cecb9c446524baac359442b6f7b279f3aecee61b0d00c6578f0c9effe6620cfcbd7a1d3fb163612dd905b1e43084334141554451ff420c"}
        {"kind":"privatesheet","prev":"7d09c3b95a420f102e69f09fe1a3b6b0b33cf458b7f7967ec00ccfd8ade83ee1","sealed":"2ddbed1dbf5f7f1d99aca26bef03ea1bfb6e1b596e3296a66acba043ce6ae814","seat":"fb13430abc1947a7","seq":20,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380763741,"v":1,"hash":"19a6fdeb88e8d6fc92da2bae033def863690a45968520047c3e1f5294ec7e7ea","sig":"d5b02fa10628051868f8d6c04cf18a0740330dd3e521f07c455f666de5325769f1f1e2c133a98c912674a919263921ecf15ed509318d4da34ba18d1e69ed5406"}
        {"commit":"d4398278f9387a2925690737783b14952658775da260c5bb28d8a32688b8c90e","id":"40c78f2911bf5d25b156731b882a00f3","kind":"roll","next":"1ffd5482e9481a0991e45b9e78073fb1534e9321c502e773c0a8b43a10e27cea","nonce":"40c78f2911bf5d25b156731b882a00f3","prev":"19a6fdeb88e8d6fc92da2bae033def863690a45968520047c3e1f5294ec7e7ea","purpose":"the troll's claw","sealed":"2c1a2771e23845a240aeb8ad679ce5a224f173688cae9da157f14a313fe3cf28","seat":"fb13430abc1947a7","seq":21,"shown":{"total":11},"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380781062,"v":1,"visibility":"gm","hash":"4c68147dd479e52b846fe9c046a3bac8d81377eb075fca0b6d2e4f211cfa6520","sig":"ab847fee13df9b025235799d9587328a987f8b8f4b399daa00fbbc21f47eb8ee64be80ae5d3727104ec5dfffe27ba4cfdb3f1e9215bb4d82f7fef1a3fc393f04"}
        {"formula":"1d20 + 2","id":"c3d577d222106aaaaaa6a8c587a16126","kind":"call","prev":"4c68147dd479e52b846fe9c046a3bac8d81377eb075fca0b6d2e4f211cfa6520","purpose":"Perception","sealed":"110b588656911ef212b6dbc219d7f9191530c82c30c1528db013ff0e53b6bc86","seat":"fb13430abc1947a7","seats":["7a5d684380afd6ad"],"seq":22,"system":"roll20","table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380798383,"v":1,"hash":"58eda86aff64e46052ece84aee38a8fcd64c250a9b4651e2461b08228a3ec57d","sig":"ddd5808d4e24beee25227174151beeb8e5e9584546db1e0726526b8fb9be9af66570ada298377d5e0538c84c9d83ae25d4d7b242dc13fed3ba236da86953170a"}
        {"call":22,"commit":"092f1a42992ad437ea271043d122564854a705abb080d281e5bc71c4b9a51e30","id":"a2f90c4ef27e25236e025789b1e48591","kind":"roll","next":"5be9a2ac03375b46b2d027ab4ec20d6a4ac258e2407b63ea680c85b15ddc04ec","nonce":"a2f90c4ef27e25236e025789b1e48591","prev":"58eda86aff64e46052ece84aee38a8fcd64c250a9b4651e2461b08228a3ec57d","roll":{"formula":"1d20 + 2","result":{"dice":[{"face":2,"sides":20}],"total":4},"rules":1,"seed":"a65831a7f0d35220d55f9c7dba2bfda243ede1674bf3039b34bfe4e8f231d304","system":"roll20"},"seat":"7a5d684380afd6ad","seq":23,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380815704,"v":1,"visibility":"public","hash":"42fee0c86f8be600bd05295aac687e5fa51e53e57ba30275bf5e5301bb2f9f84","sig":"a5464cc8e7060fb3740c537dbc81cda880c8043ecf1d7b7b85e56580f155a111961f6a07aba0e3cbc1b31f960d26d5ae766f03957b45b1491f9b9683923d6b07"}
        {"contents":{"salt":"067da83c0b7ad9e158256e9a38a81bac81574e8cec64c882bf75003b8734aaef","target":15,"type":"target"},"kind":"unseal","opens":22,"prev":"42fee0c86f8be600bd05295aac687e5fa51e53e57ba30275bf5e5301bb2f9f84","seat":"fb13430abc1947a7","seq":24,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380833025,"v":1,"hash":"3a85e19fc7ea5d1c90d61fdec7695b6e1edc4a48a4a43039ca62c45a3f0d6558","sig":"993a935f9486ed7f1781a7b85ff926768817711c6a6766f8e59459616937ae1bd39162c1c3f3365fa9dc17db81faba1615cb2df34e9cba4ea591ff62c59ad704"}
        {"formula":"1d20 + 2","id":"b4f02b24c18d7b940d7f55e04a3c3c7a","kind":"call","prev":"3a85e19fc7ea5d1c90d61fdec7695b6e1edc4a48a4a43039ca62c45a3f0d6558","purpose":"Perception","seat":"fb13430abc1947a7","seats":["7a5d684380afd6ad"],"seq":25,"system":"roll20","table":"992dbd75609c12f4b54a3bca72f5bb49","target":15,"time":1767380850346,"v":1,"hash":"50ab392a98a0774c9ded8ff547a1ead436cbd672e7ba8c23d64119906583c447","sig":"29fa4fc98b941172eabdb5bf8f5c8a51e8366069066a3acd293ffe9cf5a7c01f0b97913952e0d72c20a0e677c2191eae31dca0be8871aa53ae93bb67e805db00"}
        {"call":25,"kind":"close","prev":"50ab392a98a0774c9ded8ff547a1ead436cbd672e7ba8c23d64119906583c447","seat":"fb13430abc1947a7","seq":26,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380867667,"v":1,"hash":"5178ee209ac3302206162afd907d4a8c3b2d8a210856ffa5436f9d4636d35166","sig":"b16fae069e5e1414845715363e05e473fce34032939ab93f0a4cbbd7f9cf6a76acbba760f16799689f72d39961b4055551cc538d42caafebe4d05cba51211109"}
        {"id":"690262bbb8af6601a308c60bdafdbe95","kind":"initiative","order":[{"id":"324bd7264e03","name":"Mara","score":17}],"prev":"5178ee209ac3302206162afd907d4a8c3b2d8a210856ffa5436f9d4636d35166","round":1,"sealed":"e4794a9595d4e128a5b51620d979426ed05b82dfcfd945b02a2310c5c43e91f6","seat":"fb13430abc1947a7","seq":27,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380884988,"turn":"324bd7264e03","v":1,"hash":"1414e5b8221662c88494f1bf5f20c1beba436775dc9ccac2e1d46168f39c862f","sig":"a2ffa4f1c846fd6542a8825aee8703d4007b2e0eef0f05a7d444edda79d05bb743442575a17a1e77608bef172557d94c01c6c7e81d958ffd00beed5e730b2f09"}
        {"by":"fb13430abc1947a7","kind":"end","prev":"1414e5b8221662c88494f1bf5f20c1beba436775dc9ccac2e1d46168f39c862f","seq":28,"table":"992dbd75609c12f4b54a3bca72f5bb49","time":1767380902309,"v":1,"hash":"f16531dd1f326c08c5a6af2139578c7027db04affefb5d30cf0ba4e33c427f4c","sig":"f9b65d154f56babb458d5c8a3081a79045e92cc15f5f7e8b030bf9b79530472a39ee00b987e21cbe8f6be6105c3f09bce66527e768d1402913f08f582309180c"}
    make_proof_link_1:
      summary: A public roll
      value:
        token: tew325latqjpjnkkhpfhf5n3jeaaaaadxp76tuqeiuixe3jjbuencehg
        link: http://127.0.0.1:8765/verify#p1.tew325latqjpjnkkhpfhf5n3jeaaaaadxp76tuqeiuixe3jjbuencehg
    open_proof_link_1:
      summary: A public roll
      value:
        receipt:
        - kind: table
          name: Friday night
          system: roll20
          key: '02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 0
          prev: '0000000000000000000000000000000000000000000000000000000000000000'
          time: 1767380417321
          hash: db893033485074fef1f6b5899adb94c8618bbe2d706d162d12322c47fb3269c0
          sig: '7fcc19e1f390dd6c24c0d521a59945f1eec5c4dc86de4199f3ea8e3ceda6f85e510991bb8f7974a2a98c8603b54d9b75e6239c87e9335c1ba77425579863f500'
        - kind: seat
          seat: '7a5d684380afd6ad'
          name: Tom
          role: player
          next: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 2
          prev: adc82d87b1479db40d9b1c6c3a07c5cb7ac679eaf620f7ec2d7d7847a7978100
          time: 1767380451963
          hash: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
          sig: df873fd51e56161a921db25b6914ec3d497d5f09931d530f4c3709d938e7e335bbc9d72c833e6b801a8132e82d509306d454a2c8d0ad866bd0073d2208e08609
        - kind: roll
          seat: '7a5d684380afd6ad'
          id: '66114ba6a3b62f1953d0456123356f27'
          commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
          nonce: '66114ba6a3b62f1953d0456123356f27'
          next: f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319
          visibility: public
          roll:
            system: roll20
            rules: 1
            formula: /r 2d20kh1 + 5 [Stealth]
            seed: '1c1e1d5e8e68f8b865140897854ce6449a978fc4dc364faba1785d63b2ca89bd'
            result:
              dice:
              - sides: 20
                face: 12
              - sides: 20
                face: 2
                marks:
                - dropped
              total: 17
          v: 1
          table: '992dbd75609c12f4b54a3bca72f5bb49'
          seq: 3
          prev: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
          time: 1767380469284
          hash: df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092
          sig: '147e80ad8539311fb9fb7769d0de2de5ba71f3262ad320aa7a35c12659bdf9c6e130ef8989e17993f399d57f8dfcbe2d56b916be36b051be94a6de1c69bb4f0e'
    write_transcript_1:
      summary: One roll, as html
      value: |
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Friday night</title>
        <style>
        :root{color-scheme:light dark;--page:#fcf9f2;--ink:#25211a;--soft:#675f4f;--line:#ddd3be;--link:#17695f;--veil:#654597}
        @media screen and (prefers-color-scheme:dark){
        :root{--page:#0f1a1a;--ink:#ece6d6;--soft:#a0b2ab;--line:#2a3e3c;--link:#e6b95f;--veil:#c6b0f2}}
        body{max-width:48rem;margin:2rem auto;padding:0 1rem;background:var(--page);color:var(--ink);overflow-wrap:anywhere;
        font:1rem/1.5 "Segoe UI",Roboto,"Liberation Sans",system-ui,sans-serif}
        h1,h2{font-family:Palatino,Charter,Georgia,serif;line-height:1.2}h1{margin:0}h2{margin:2rem 0 .5rem;font-size:1.25rem}
        .line{display:grid;grid-template-columns:2.5rem 1fr auto;gap:0 .75rem;align-items:baseline;margin:0;padding:.4rem 0;
        border-top:1px solid var(--line)}
        time,a,.about,.event{color:var(--soft);font-size:.875rem}a[href]{color:var(--link)}
        .hidden{color:var(--veil);font-style:italic}
        @media(max-width:30rem){.line{grid-template-columns:1fr auto}.line bdi{grid-area:2/1/3/3}}
        @media print{body{background:none}h2{break-after:avoid}.line{break-inside:avoid}}
        </style>
        <h1>Friday night</h1>
        <p class="about">A transcript from Rollbridge. It has only what the whole table may see. Times are in UTC.</p>
        <h2>Friday 2 January 2026</h2>
        <p class="line"><time datetime="2026-01-02T19:01:09+00:00">19:01</time> <bdi dir="ltr" class="roll">Tom: 2d20kh1 + 5 [Stealth] -&gt; [12, (2)] + 5 = 17</bdi> <a href="http://127.0.0.1:8765/verify#p1.tew325latqjpjnkkhpfhf5n3jeaaaaadxp76tuqeiuixe3jjbuencehg">proof #3</a></p>
        </html>
    write_transcript_2:
      summary: One roll, as markdown
      value: |
        # Friday night

        A transcript from Rollbridge. It has only what the whole table may see. Times are in UTC.

        ## Friday 2 January 2026

        - **19:01** Tom: 2d20kh1 + 5 \[Stealth\] -\> \[12, (2)\] + 5 = 17 ([proof #3](<http://127.0.0.1:8765/verify#p1.tew325latqjpjnkkhpfhf5n3jeaaaaadxp76tuqeiuixe3jjbuencehg>))
    write_transcript_3:
      summary: One roll, as csv
      value: "\uFEFFseq,time,kind,who,character,purpose,label,formula,dice,total,outcome,visibility,text,proof\r\n3,2026-01-02\
        \ 19:01:09,roll,Tom,,,,/r 2d20kh1 + 5 [Stealth],d20:12 d20:2,17,,public,\"Tom: 2d20kh1 + 5 [Stealth] -> [12, (2)]\
        \ + 5 = 17\",http://127.0.0.1:8765/verify#p1.tew325latqjpjnkkhpfhf5n3jeaaaaadxp76tuqeiuixe3jjbuencehg\r\n"
    add_organiser_1:
      summary: With up to 20 tables
      value:
        organiser: '5d1c0e7a93b2f468'
        name: Saturday morning
        limit: 20
        tables: []
        key: '5d1c0e7a93b2f46885046698e3165ec1158b9baf20c4fa92'
        link: http://127.0.0.1:8765/host#5d1c0e7a93b2f46885046698e3165ec1158b9baf20c4fa92
    replace_organiser_key_1:
      summary: A new key
      value:
        organiser: '5d1c0e7a93b2f468'
        name: Saturday morning
        limit: 20
        tables: []
        key: '5d1c0e7a93b2f46885046698e3165ec1158b9baf20c4fa92'
        link: http://127.0.0.1:8765/host#5d1c0e7a93b2f46885046698e3165ec1158b9baf20c4fa92
    list_organisers_1:
      summary: One organiser
      value:
        organisers:
        - organiser: '5d1c0e7a93b2f468'
          name: Saturday morning
          limit: 20
          tables:
          - '992dbd75609c12f4b54a3bca72f5bb49'
    edit_organiser_1:
      summary: Another limit
      value:
        organiser: '5d1c0e7a93b2f468'
        name: Saturday morning
        limit: 20
        tables:
        - '992dbd75609c12f4b54a3bca72f5bb49'
    read_wall_links_1:
      summary: A wall
      value:
        token: '5d1c0e7a93b2f468973be37cd957b6c2235ec2e3da4d6493cf4aec47'
        link: http://127.0.0.1:8765/wall#5d1c0e7a93b2f468973be37cd957b6c2235ec2e3da4d6493cf4aec47
        overlay: http://127.0.0.1:8765/wall-overlay#5d1c0e7a93b2f468973be37cd957b6c2235ec2e3da4d6493cf4aec47
    replace_wall_token_1:
      summary: A wall
      value:
        token: '5d1c0e7a93b2f468280b46be55dfd92d5133278171053cb1a947244e'
        link: http://127.0.0.1:8765/wall#5d1c0e7a93b2f468280b46be55dfd92d5133278171053cb1a947244e
        overlay: http://127.0.0.1:8765/wall-overlay#5d1c0e7a93b2f468280b46be55dfd92d5133278171053cb1a947244e
    read_wall_1:
      summary: The first answer
      value:
        name: Saturday morning
        tables:
        - table: '992dbd75609c12f4b54a3bca72f5bb49'
          name: Friday night
          system: roll20
          key: '02c156e61adc0ac999a28e175849797453e5f9be4c775458698bd97c7fbdbe61'
        rolls:
        - record:
            kind: roll
            seat: '7a5d684380afd6ad'
            id: '66114ba6a3b62f1953d0456123356f27'
            commit: '721c0cc6cbcc3ecef90d5b899fe73ee33f9d197f89f286bab5f8430de3627e7b'
            nonce: '66114ba6a3b62f1953d0456123356f27'
            next: f9732d01d8156a9d853d2c9d4c417d88767c997a0a08d3b5437f5630386de319
            visibility: public
            roll:
              system: roll20
              rules: 1
              formula: /r 2d20kh1 + 5 [Stealth]
              seed: '1c1e1d5e8e68f8b865140897854ce6449a978fc4dc364faba1785d63b2ca89bd'
              result:
                dice:
                - sides: 20
                  face: 12
                - sides: 20
                  face: 2
                  marks:
                  - dropped
                total: 17
            v: 1
            table: '992dbd75609c12f4b54a3bca72f5bb49'
            seq: 3
            prev: '8fb23e4476c45e134bac1c1a23d222d6969a34408a72b50c94e1b2eb37e35fee'
            time: 1767380469284
            hash: df2dfde2fbe6827ad3817eb72e2d8e6991c257627f3504a1b12be7cc2eeb5092
            sig: '147e80ad8539311fb9fb7769d0de2de5ba71f3262ad320aa7a35c12659bdf9c6e130ef8989e17993f399d57f8dfcbe2d56b916be36b051be94a6de1c69bb4f0e'
          text: 'Tom: 2d20kh1 + 5 [Stealth] -> [12, (2)] + 5 = 17'
          who: Tom
        after:
          '992dbd75609c12f4b54a3bca72f5bb49': 3
    replay_roll_1:
      summary: Faces
      value:
        result:
          dice:
          - sides: 20
            face: 4
            marks:
            - dropped
          - sides: 20
            face: 17
          total: 22
        text: '2d20kh1 + 5 [Stealth] -> [(4), 17] + 5 = 22'
    replay_roll_2:
      summary: A seed
      value:
        result:
          dice:
          - sides: 20
            face: 20
          - sides: 20
            face: 10
            marks:
            - dropped
          total: 25
        text: '2d20kh1 + 5 [Stealth] -> [20, (10)] + 5 = 25'
    work_out_odds_1:
      summary: Exact
      value:
        exact: true
        outcomes:
          success: 0.14
          tainted: 0.0
          failure: 0.832
          botch: 0.028
    read_system_1:
      summary: Viscounts & Vagabonds
      value:
        system: viscounts
        title: Viscounts & Vagabonds
        rules: 1
        examples:
        - formula: '5 6X2'
          about: Five dice, for a pair of 6s or better
        - formula: '6 7X2 taint 2'
          about: With two taint dice
        - formula: Phys + Horse 7X3
          about: An Attribute and a Skill, for three of a kind
          data:
            Physique: 4
            Horse: 3
        - formula: Parley + Flirt with Arabella feud 3
          about: A relationship adds dice, and a companion's feud adds taint dice
          data:
            Parley: 3
            Flirt: 2
            relationship.Arabella: 2
        - formula: resist Gambling stake Wealth
          about: Resist a Vice
          data:
            Spirit: 3
            vice.Gambling: 2
        lookups:
        - attributes
    list_systems_1:
      summary: Cut to one system
      value:
        systems:
        - system: viscounts
          title: Viscounts & Vagabonds
          rules: 1
          examples:
          - formula: '5 6X2'
            about: Five dice, for a pair of 6s or better
          lookups:
          - attributes
    middens_spellcasting_1:
      summary: Middens and Morals
      value:
        can_cast: true
        max_level: 6
        bonus_levels:
        - 1
        - 2
    middens_traits_1:
      summary: Middens and Morals
      value:
        virtues:
        - - name: Chaste
            code: Ch
          - name: Lustful
            code: Lu
        - - name: Energetic
            code: En
          - name: Lazy
            code: La
        - - name: Forgiving
            code: Fo
          - name: Vengeful
            code: Ve
        - - name: Generous
            code: Ge
          - name: Selfish
            code: Se
        - - name: Honest
            code: Ho
          - name: Deceitful
            code: De
        - - name: Just
            code: Ju
          - name: Arbitrary
            code: Ar
        - - name: Merciful
            code: Me
          - name: Cruel
            code: Cr
        - - name: Modest
            code: Mo
          - name: Proud
            code: Po
        - - name: Pious
            code: Pi
          - name: Worldly
            code: Wo
        - - name: Prudent
            code: Pu
          - name: Reckless
            code: Re
        - - name: Temperate
            code: Te
          - name: Indulgent
            code: In
        - - name: Trusting
            code: Tr
          - name: Suspicious
            code: Su
        - - name: Valorous
            code: Va
          - name: Cowardly
            code: Co
        traumas:
        - name: Violence
          hardened:
            name: Hardened Violence
            code: HV
          failed:
            name: Failed Violence
            code: FV
        - name: Unnatural
          hardened:
            name: Hardened Unnatural
            code: HU
          failed:
            name: Failed Unnatural
            code: FU
        - name: Helplessness
          hardened:
            name: Hardened Helplessness
            code: HH
          failed:
            name: Failed Helplessness
            code: FH
        - name: Isolation
          hardened:
            name: Hardened Isolation
            code: HI
          failed:
            name: Failed Isolation
            code: FI
        - name: Self
          hardened:
            name: Hardened Self
            code: HS
          failed:
            name: Failed Self
            code: FS
        ranges:
          virtue:
            min: 1
            max: 9
          hardened:
            min: 0
            max: 10
          failed:
            min: 0
            max: 5
          level:
            min: 0
            max: 1000
    middens_difficulties_1:
      summary: Middens and Morals
      value:
        difficulties:
        - name: Mundane
          dc: 0
        - name: Very Easy
          dc: 6
        - name: Easy
          dc: 12
        - name: Average
          dc: 18
        - name: Moderate
          dc: 24
        - name: Difficult
          dc: 29
        - name: Very Hard
          dc: 34
        - name: Heroic
          dc: 44
        - name: Impossible
          dc: 64
    viscounts_attributes_1:
      summary: Viscounts & Vagabonds
      value:
        attributes:
        - Physique
        - Spirit
        - Parley
        - Wealth
        - Reputation
        - Luck
        max_vices: 3
        ranges:
          boxes:
            min: 0
            max: 10
          target:
            min: 2
            max: 10
          set:
            min: 2
            max: 9
          pool:
            min: 1
            max: 30
          taint:
            min: 0
            max: 30
    check_health_1:
      summary: Up
      value:
        status: ok
        version: '0.4.0'
    check_readiness_1:
      summary: Up
      value:
        status: ok
        version: '0.4.0'
    read_metrics_1:
      summary: One of the metrics
      value: |
        # HELP rollbridge_sockets Open WebSockets.
        # TYPE rollbridge_sockets gauge
        rollbridge_sockets 5.0
