openapi: 3.1.0
info: { title: Bookings, version: 1.0.0 }
paths:
  /rooms:
    get:
      operationId: listRooms
      parameters:
        - $ref: "#/components/parameters/MinSeats"
      responses:
        "200": { description: The rooms. }
  /bookings:
    post:
      operationId: createBooking
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Booking" }
      responses:
        "201":
          description: The new booking.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Booking" }
components:
  parameters:
    MinSeats: { name: min_seats, in: query, schema: { type: integer } }
  schemas:
    Booking:
      type: object
      required: [id, room, title]
      properties:
        id: { type: string, readOnly: true }
        room: { type: string }
        title: { type: string }
