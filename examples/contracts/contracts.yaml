# yaml-language-server: $schema=../../schemas/contracts.schema.json
server:
  url: ${BOOKINGS:-http://127.0.0.1:24900}/mcp

tiers:
  member:
    headers: { Authorization: "Bearer ${MEMBER_TOKEN:-example-member-token}" }
  admin:
    headers: { Authorization: "Bearer ${ADMIN_TOKEN:-example-admin-token}" }
    includes: [member]

defaults: { tier: member }

openapi:
  document: openapi.yaml
  operations:
    list_rooms: GET /rooms
    create_booking: createBooking

contracts:
  # No expect: its keys and types are those of its output schema.
  - tool: list_rooms
    tier: none

  - tool: get_usage
    tier: admin
    expect: { types: { bookings: integer } }

  - name: an unknown booking is an error
    tool: get_booking
    arguments: { id: nothing }
    expect: { status: error, message: not found }

  - tool: create_booking
    arguments: { room: attic, title: "Retro {{unique}}" }
    expect: { keys: [id], values: { title: "{{arguments.title}}" } }
    sideEffects:
      - tool: list_bookings
        expect: { contains: { id: "{{result.id}}" } }
        eventually: 2s
    events:
      - url: ${BOOKINGS:-http://127.0.0.1:24900}/events
        match: { type: booked, booking: "{{result.id}}" }
        within: 3s
    cleanup:
      - { tool: delete_booking, arguments: { id: "{{result.id}}" } }

  - name: a new title is kept
    steps:
      - tool: create_booking
        arguments: { room: attic, title: Draft }
        save: { booking: id }
      - tool: rename_booking
        arguments: { id: "{{booking}}", title: Final }
        expect: { values: { title: Final } }
        sideEffects:
          - tool: get_booking
            arguments: { id: "{{booking}}" }
            expect: { values: { title: Final } }
    cleanup:
      - { tool: delete_booking, arguments: { id: "{{booking}}" } }

  - name: a deleted booking is gone
    steps:
      - tool: create_booking
        arguments: { room: library, title: Short-lived }
        save: { booking: id }
      - tool: delete_booking
        arguments: { id: "{{booking}}" }
      - tool: get_booking
        arguments: { id: "{{booking}}" }
        expect: { gone: true }
      - tool: list_bookings
        expect: { lacks: { id: "{{booking}}" } }
    cleanup:
      - { tool: delete_booking, arguments: { id: "{{booking}}" } }
